"""How a link is written depends on what will serve the site."""

from enum import Enum
from urllib.parse import urlsplit


class Host(Enum):
    WEB = ""
    LMS = "index.html"
    """It serves no folder's index, and other sites refuse to be shown in its frame."""

    def address(self, target: str) -> str:
        parts = urlsplit(target)
        is_folder = parts.path.endswith("/") and not (parts.scheme or parts.netloc)
        return parts._replace(path=parts.path + self.value).geturl() if is_folder else target

    def link_attributes(self, target: str) -> dict[str, str]:
        is_leaving = self is Host.LMS and target.startswith(("http:", "https:"))
        return {"href": self.address(target), **({"target": "_blank"} if is_leaving else {})}
