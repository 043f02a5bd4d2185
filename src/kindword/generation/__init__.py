"""Writing a reply: the decoder, concept-aware sampling and the choice among drafts."""
