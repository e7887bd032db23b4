from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from grading.access import Request, admins_only
from grading.evidence import networks, trials
from grading.models import Network

ACTIONS = {"activate": networks.activate, "roll_back": networks.roll_back, "cancel": networks.cancel}


@admins_only
def overview(request: Request) -> HttpResponse:
    if request.POST.get("action") == "retrain":
        return redirect("network", networks.start().pk)
    if request.POST.get("action") == "shipped":
        networks.use_shipped()
        messages.success(request, _("The shipped network is in use."))
        return redirect("networks")
    found = list(Network.objects.select_related("job").defer("trained_on", "trial"))
    context = {"networks": found, "shipped_in_use": not any(network.active for network in found)}
    return render(request, "agreement/networks.html", context)


@admins_only
def network(request: Request, network_id: int) -> HttpResponse:
    found = get_object_or_404(Network.objects.select_related("job"), pk=network_id)
    if request.method != "POST":
        context = {"network": found, "trial": trials.in_words(found.trial) if found.trial else None}
        return render(request, "agreement/network.html", context)
    if (action := request.POST.get("action", "")) not in ACTIONS:
        raise Http404
    ACTIONS[action](found)
    return redirect("networks")
