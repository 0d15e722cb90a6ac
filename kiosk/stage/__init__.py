"""Shows a screen that is described as data: tiles, each a real widget, made of marks."""
