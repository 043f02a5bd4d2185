"""Quote collections, similarity methods and the picker."""
