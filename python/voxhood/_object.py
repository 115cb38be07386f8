"""What all of voxhood's objects have in common."""

from typing import Any, TypeVar

from numpy.typing import NDArray

from . import _checks
from ._call import Call
from ._device_array import device_name
from ._libraries import Array, Library, library_named, library_of

Self = TypeVar("Self", bound="Copyable")
Kind = TypeVar("Kind", bound="OnDevice")


class OnDevice:
    _device: int

    _library: Library
    """That of the arrays that it was last built from, for calls that take none."""

    @property
    def device(self) -> str:
        """``"cpu"``, or such as ``"cuda:0"``. The arrays that it is given must be there too."""
        return device_name(self._device)

    def _live_in(self, call: Call) -> None:
        self._library, self._device = call.library, call.device

    def _call(self, *arguments: Array) -> Call:
        """A call with the library of the first array."""
        for argument in arguments:
            library = library_of(argument)
            if library is not None and library.serves(self._device):
                return Call(library, self._device)
        return Call(self._library, self._device)

    def _partner(self, other: object, kind: type[Kind], name: str) -> Kind:
        """Checks another object that a call takes."""
        if not isinstance(other, kind):
            raise TypeError(f"{name} must be a {kind.__name__}, not {type(other).__name__}")
        if other._device != self._device:
            raise ValueError(f"{name} is on {other.device}, but must be on {self.device}")
        return other


class Copyable(OnDevice):
    """An object that can be pickled and moved, through a state in host memory."""

    def _state(self) -> Any:
        raise NotImplementedError

    def _restore(self, call: Call, state: Any) -> None:
        raise NotImplementedError

    def _call_for_host(self) -> Call:
        """A call on the object's stream whose results on_host can read."""
        call = Call(library_named(Library.name), self._device)
        call.stream = self._call().stream
        return call

    def to(self: Self, device: object, *, library: str | None = None) -> Self:
        """Returns a copy on a device, such as ``"cpu"``, ``"cuda"`` or a ``torch.device``.

        Args:
            library: ``"numpy"``, ``"torch"``, ``"cupy"`` or ``"jax"``, for the results of calls that take no array.
                By default it stays the same, if it has arrays on that device.
        """
        call = Call(*_checks.place(device, library, self._library))
        copy = object.__new__(type(self))
        copy._live_in(call)
        copy._copy_from(call, self)
        call.finish()
        return copy

    def _copy_from(self: Self, call: Call, original: Self) -> None:
        self._restore(call, original._state())

    def __getstate__(self) -> dict[str, Any]:
        return {"library": self._library, "device": self._device, "contents": self._state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        call = Call(state["library"], state["device"])
        self._live_in(call)
        self._restore(call, state["contents"])
        call.finish()


def on_host(call: Call) -> list[NDArray[Any]]:
    return [array.numpy() for array in call.finish()]
