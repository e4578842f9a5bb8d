"""Who may talk to the app: only a page that it served itself, at the address that it printed."""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response

from tcm_diag.messages import LANGUAGES, Message, translate

_REFUSAL = Message("Open the whole address that tcm-diag printed when it started.")


@dataclass(frozen=True)
class Guard:
    """Passes on the requests whose path begins with the secret, and whose host and origin are our own.

    The secret is in the path, not in a cookie, which a browser would also send to every other local port.
    """

    site: WSGIApplication
    host: str  # with its port
    secret: str

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        given, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        origin = f"http://{self.host}"
        if (
            not hmac.compare_digest(given.encode(), self.secret.encode())
            or environ.get("HTTP_HOST") != self.host
            or environ.get("HTTP_ORIGIN", origin) != origin
        ):
            refusal = "\n".join(translate(_REFUSAL, lang) for lang in LANGUAGES)
            return Response(refusal, 403)(environ, start_response)
        return self.site(environ | {"SCRIPT_NAME": f"/{given}", "PATH_INFO": slash + rest}, start_response)
