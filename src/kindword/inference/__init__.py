"""What every ONNX model here shares: download, graph writing, the cache and sessions."""
