"""The console over HTTP: who may ask what, and where each request goes."""
