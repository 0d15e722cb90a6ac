"""The players' display: a second screen, or a sign that faces the room."""
