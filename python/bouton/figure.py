"""A picture, which a notebook shows."""

from dataclasses import dataclass

PNG_WIDTH = slice(16, 20)
PIXELS_FOR_SCREEN_PIXEL = 2  # The files are fine enough for print, and would fill a screen.


@dataclass(repr=False)
class Figure:
    """`data` is the bytes of the file. `status` is 1 if a plot of mismatches has one, and otherwise 0."""

    status: int
    data: bytes

    @property
    def format(self) -> str:
        return "png" if self.data.startswith(b"\x89PNG") else "pdf" if self.data.startswith(b"%PDF") else "svg"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        if self.format != "png":
            return None
        return self.data, {"width": int.from_bytes(self.data[PNG_WIDTH], "big") // PIXELS_FOR_SCREEN_PIXEL}

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def __repr__(self) -> str:
        return f"<Figure: {self.format.upper()}, {len(self.data):,} bytes>"
