"""Words that are made before their reader is known, such as the faults of a check that anyone may open."""

from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import WrapValidator

from dealer_assist.wording.language import PLAIN, say, speaking


class Phrase(str):
    """English, for programs and the command line. `spoken` says it again, also in another process."""

    call: tuple[Callable[..., str], tuple[object, ...], dict[str, object]]

    @classmethod
    def of(cls, words: Callable[..., str], /, *arguments: object, **fields: object) -> Self:
        """What `words` gives. Its arguments may be phrases too."""
        with speaking(PLAIN):
            made = cls(words(*arguments, **fields))
        made.call = words, arguments, fields
        return made


# For a model's field, which would otherwise keep the English alone.
Phrased = Annotated[str, WrapValidator(lambda text, plain: text if isinstance(text, Phrase) else plain(text))]


def phrase(message: str, /, **fields: object) -> Phrase:
    return Phrase.of(say, message, **fields)


def spoken(text: Any) -> Any:
    """A phrase in the present voice. All else stays as it is."""
    if not isinstance(text, Phrase):
        return text
    words, arguments, fields = text.call
    return words(*map(spoken, arguments), **{name: spoken(each) for name, each in fields.items()})
