"""Text as it should never come, and does."""

from hypothesis import strategies as st

_PIECES = st.one_of(
    st.text(st.characters(exclude_categories=())),
    st.text(st.characters(categories=("Cc", "Cf", "Cs", "Mn", "Zl", "Zp", "Zs"))),
    st.sampled_from(["<|im_end|>", "<|im_start|>assistant\n", "<|endoftext|>", "[SEP]", "[CLS]", "my dog died. "]),
    st.builds(str.__mul__, st.sampled_from(["ab", "é", "9", "😭", ". "]), st.integers(1, 1500)),
)
awkward_text = st.lists(_PIECES, min_size=1, max_size=4).map("".join)
