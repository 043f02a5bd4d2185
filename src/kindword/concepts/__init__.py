"""Message concepts, and the latent concepts that they lead to."""
