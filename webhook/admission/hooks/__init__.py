"""The hooks. A file here is all that a hook needs: the server, the manifests and `doctor` find it."""

import importlib
import pkgutil

from webhook.admission.hook import AdmissionHook


def all_hooks() -> list[type[AdmissionHook]]:
    """In the order of the webhook configurations."""
    modules = (
        importlib.import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)
    )
    hooks = [
        item
        for module in modules
        for item in vars(module).values()
        if isinstance(item, type) and issubclass(item, AdmissionHook) and item.__module__ == module.__name__
    ]
    return sorted(hooks, key=lambda hook: (not hook.is_mutating(), not hook.is_first, hook.name))
