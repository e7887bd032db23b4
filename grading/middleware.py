import logging
from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.cache import patch_cache_control
from django.utils.http import url_has_allowed_host_and_scheme

from grading.errors import RefusedError

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)


def known_hosts_only(get_response: Handler) -> Handler:
    """Django refuses the same requests, with a traceback and no word on what to do."""

    def respond(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            advice = "If the name is right, add it to ZHUPI_ALLOWED_HOSTS. If the address has changed, start again."
            logger.warning("Refused a request for %r. %s", request.headers.get("Host"), advice)
            return HttpResponse("This site does not answer to that name.", "text/plain", status=400)
        return get_response(request)

    return respond


def content_security_policy(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return respond


def back(request: HttpRequest) -> HttpResponse:
    """Return to the page that the form was on."""
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, {request.get_host()}) else "home")


class PageMiddleware:
    """Keeps pages out of a shared computer's cache, and shows a service's refusal as a message."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        patch_cache_control(response, private=True, no_store=True)
        return response

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, RefusedError):
            return None
        messages.error(request, str(exception))
        return back(request)
