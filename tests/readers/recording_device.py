"""A pytest plugin: uiautomator2's own client, on a device that has every control and prints what it is asked.

If SCREEN holds a hierarchy, expectations are checked against that.
"""

import os
import time
from unittest import mock

import pytest
import uiautomator2 as u2


@pytest.fixture(autouse=True)
def device(monkeypatch, request):
    # Both check each call against the real signatures, and a real Selector checks the field names.
    device = mock.create_autospec(u2.Device, instance=True)
    control = mock.create_autospec(u2.UiObject, instance=True)

    def find(**fields):
        print("find", u2.Selector(**fields))
        return control

    device.side_effect = find
    if "SCREEN" in os.environ:
        device.dump_hierarchy.return_value = os.environ["SCREEN"]
        device.last_toast = "Saved"
        monkeypatch.setattr(request.module, "TIMEOUT_SECONDS", 0)
    else:
        # What a test expects is there once something has been touched.
        monkeypatch.setattr(request.module.App, "shows", lambda app, that: control.click.called)

    control.set_text.side_effect = lambda text: print("type", ascii(text))
    logs = iter(["", os.environ.get("CRASH_LOG", "")])
    device.shell.side_effect = lambda command: mock.Mock(output=next(logs) if command[0] == "logcat" else "")
    monkeypatch.setattr(u2, "connect", lambda: device)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
