"""A small chat, as in the Ponder article.

streamlit run examples/streamlit_app.py --server.address 127.0.0.1 --browser.gatherUsageStats false
"""

import streamlit as st

from kindword import InputError, Responder
from kindword.safety.wording import NOTICE

responder = st.cache_resource(Responder)()
history = st.session_state.setdefault("history", [])

if text := st.chat_input("What's on your mind?"):
    try:
        reply = responder.reply(text, history)
        history += [{"role": "user", "content": text}, {"role": "assistant", "content": str(reply)}]
        st.session_state["help"] = reply.help
    except InputError as error:
        st.error(str(error))

st.title("kindword")
for turn in history:
    st.chat_message(turn["role"]).text(turn["content"])  # as text, so that nothing typed becomes Markdown
for line in st.session_state.get("help", ()):
    st.info(str(line))
st.caption(NOTICE)
