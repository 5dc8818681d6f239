"""An index of a name that many files declare, so that using it does not cost a look at each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..outline import Form
from ..symbols import File, Symbol
from .c_functions import is_linked, stem
from .manifests import folders_above

__all__ = ["MANY_NAMESAKES", "Namesakes"]

MANY_NAMESAKES = 12


class Namesakes:
    """The declarations of one name in one scope. `bits` has one for each included file."""

    def __init__(self, symbols: Sequence[Symbol], bits: Mapping[File, int]) -> None:
        self._order = {symbol: place for place, symbol in enumerate(symbols)}
        self._namespaces = [each for each in symbols if each.form == Form.NAMESPACE]
        self._in_file: dict[File, list[Symbol]] = defaultdict(list)
        self._below: dict[tuple[str, ...], list[Symbol]] = defaultdict(list)
        self._defined: set[tuple[str, ...]] = set()
        for symbol in symbols:
            self._in_file[symbol.file].append(symbol)
            for place in _places(symbol.file):
                self._below[place].append(symbol)
            if symbol.declaration.has_body and symbol.file.product and is_linked(symbol):
                self._defined.update(_places(symbol.file))
        included = [file for file in self._in_file if file in bits]
        self._files = {bits[file].bit_length(): file for file in included}
        self._mask = sum(bits[file] for file in included)

    def seen_by(self, file: File, reach: int) -> list[Symbol]:
        """Those in a file, or in one of the files whose bits are in `reach`."""
        seen, bits = {*self._namespaces, *self._in_file.get(file, ())}, reach & self._mask
        while highest := bits.bit_length():
            seen.update(self._in_file[self._files[highest]])
            bits ^= 1 << (highest - 1)
        return sorted(seen, key=self._order.__getitem__)

    def around(self, file: File) -> Sequence[Symbol]:
        """Those in the smallest part of the tree around a file that defines the function.

        If none does, those in its repository.
        """
        places = _places(file)
        defining = (place for place in places if place in self._defined)
        return self._below.get(next(defining, places[-2]), [])


def _places(file: File) -> list[tuple[str, ...]]:
    """From the files that share its name and folder, out to its repository and then to all."""
    folders = [(file.repository, folder) for folder in folders_above(file)]
    return [(file.repository, file.folder, stem(file)), *folders, ()]
