"""The web page and the HTTP API: a stateless shell around `Responder`."""
