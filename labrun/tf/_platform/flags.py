"""What TensorFlow adds to absl's flags: parsing on first use, older keywords, and `run`."""

import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from absl import flags

# A flag belongs to the program that defines it, in --help and in errors, not to this module.
flags.disclaim_key_flags()

_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}
_HELP = {"-h", "-?", "--help", "--helpshort", "--helpfull"}


class _SelfParsingFlags:
    """absl's FLAGS, except that reading a flag parses the command line if nothing has yet."""

    def __getattr__(self, name: str) -> Any:
        if name in flags.FLAGS and not flags.FLAGS.is_parsed():
            flags.FLAGS(sys.argv)
        return getattr(flags.FLAGS, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(flags.FLAGS, name, value)

    def __delattr__(self, name: str) -> None:
        delattr(flags.FLAGS, name)

    def __getitem__(self, name: str) -> Any:
        return flags.FLAGS[name]

    def __setitem__(self, name: str, flag: Any) -> None:
        flags.FLAGS[name] = flag

    def __call__(self, argv: list[str], known_only: bool = False) -> list[str]:
        return flags.FLAGS(argv, known_only)

    def __iter__(self) -> Iterator[str]:
        return iter(flags.FLAGS)

    def __len__(self) -> int:
        return len(flags.FLAGS)

    def __dir__(self) -> list[str]:
        return dir(flags.FLAGS)

    def __str__(self) -> str:
        return str(flags.FLAGS)


FLAGS = _SelfParsingFlags()


def _accept_old_keywords(define: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(define)
    def renaming(*args: Any, **kwargs: Any) -> Any:
        return define(*args, **{_OLD_KEYWORDS.get(key, key): kwargs[key] for key in kwargs})

    return renaming


DEFINE_string = _accept_old_keywords(flags.DEFINE_string)
DEFINE_integer = _accept_old_keywords(flags.DEFINE_integer)
DEFINE_float = _accept_old_keywords(flags.DEFINE_float)
DEFINE_bool = DEFINE_boolean = _accept_old_keywords(flags.DEFINE_boolean)


def run(main: Callable[[list[str]], Any] | None = None, argv: list[str] | None = None) -> NoReturn:
    """Parse the flags, call `main` with the arguments left over, and exit with its result."""
    program = sys.modules["__main__"]
    argv = sys.argv if argv is None else argv
    if any(word in _HELP and word.lstrip("-") not in flags.FLAGS for word in argv[1:]):
        print(program.__doc__ or f"USAGE: {argv[0]} [flags]", FLAGS, sep="\n")
        sys.exit(1)
    try:
        rest = FLAGS(argv, known_only=True)
    except flags.Error as error:
        sys.exit(f"Cannot read the flags: {error}\nPass --help to list them.")
    sys.exit((main or program.main)(rest))
