"""What a notebook displays."""

import base64
import html

WIDEST = 890  # pixels; any wider, and the viewer's panels open beside the view and crowd it


class Page:
    """A page of the web viewer that holds its scene, and needs no network. `html` is its text."""

    def __init__(self, text: str, height: int = 620) -> None:
        self.html = text
        self.height = height  # pixels, in a notebook

    def __repr__(self) -> str:
        return f"<vernier.Page of {len(self.html) / 1e6:.1f} MB>"

    def _repr_html_(self) -> str:
        """A frame keeps the viewer's styles and scripts apart from the notebook's."""
        style = f"width: 100%; max-width: {WIDEST}px; height: {self.height:d}px; border: 0"
        content = html.escape(self.html)
        return f'<div><iframe title="Vernier" style="{style}" allow="fullscreen" srcdoc="{content}"></iframe></div>'


def still(png: bytes, reason: str) -> str:
    """A picture in place of the viewer, with the reason for that."""
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    caption = f"A still picture: {html.escape(reason)}"
    return (
        f'<figure><img alt="The scene" src="{source}"><figcaption>{caption}</figcaption></figure>'
    )
