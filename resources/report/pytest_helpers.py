from __future__ import annotations

import os
import re
import time
from contextlib import closing
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

import uiautomator2 as u2

TIMEOUT_SECONDS = 10
LATE_CRASH_SECONDS = 3
# droidagent cuts a longer name short.
MAX_NAME = 100
LISTS = ("ListView", "GridView", "RecyclerView")


def secret(name: str) -> str:
    # A failed `assert name in os.environ` would print every variable.
    value = os.getenv(name)
    if value is None:
        raise LookupError(f"set the environment variable {name}")
    return value


def attribute(node: Element, key: str) -> str:
    return " ".join(node.get(key, "").split())


def is_field(node: Element) -> bool:
    return attribute(node, "class").endswith(("EditText", "AutoCompleteTextView"))


def label(node: Element) -> str:
    return attribute(node, "hint" if is_field(node) else "text") or attribute(node, "content-desc")


def is_control(node: Element, parent: Element) -> bool:
    return "true" in (node.get("clickable"), node.get("checkable")) or attribute(parent, "class").endswith(LISTS)


def parts_of(node: Element) -> list[Element]:
    """The node, and those of its descendants that are not in a control of their own."""
    return [node] + [part for child in node if not is_control(child, node) for part in parts_of(child)]


class Expectation(NamedTuple):
    """Every part that is given must fit one text or control."""

    name: str | None = None
    matches: str | None = None
    resource_id: str | None = None
    value: str | None = None
    checked: bool | None = None
    enabled: bool | None = None
    times: int | None = None

    def count_under(self, parent: Element, is_in_control: bool = False) -> int:
        """How many fit. The parts of one control count once."""
        found = 0
        for node in parent:
            if is_control(node, parent):
                parts = parts_of(node)
                is_checked = any(part.get("checked") == "true" for part in parts)
                joined = ", ".join(dict.fromkeys(filter(None, map(label, parts))))
                beside = next(filter(None, (attribute(other, "text") for other in parent if not is_field(other))), "")
                name = label(node) or joined or beside
                found += any(self.fits(part, name if part is node else "", is_checked, node) for part in parts)
            elif not is_in_control:
                found += self.fits(node, "", False, node)
            found += self.count_under(node, is_in_control or is_control(node, parent))
        return found

    def fits(self, node: Element, control_name: str, is_checked: bool, control: Element) -> bool:
        names = [name for name in (label(node), attribute(node, "content-desc"), control_name) if name]
        names += [name[: MAX_NAME - 1] + "…" for name in names if len(name) > MAX_NAME]
        # An empty field gives its hint as its text.
        value = "" if node.get("text") == node.get("hint") else attribute(node, "text")
        is_enabled = "false" not in (node.get("enabled"), control.get("enabled"))
        return (
            (self.name is None or " ".join(self.name.split()) in names)
            and (self.matches is None or any(re.search(self.matches, name) for name in names))
            and self.resource_id in (None, attribute(node, "resource-id").rpartition("/")[2])
            and (self.value is None or (is_field(node) and " ".join(self.value.split()) == value))
            and self.checked in (None, is_checked)
            and self.enabled in (None, is_enabled)
        )


class App:
    def __init__(self, package: str, activity: str | None, clear_data: bool) -> None:
        self.device = u2.connect()
        self.package = package
        self.activity = activity
        self.is_turned = False
        if clear_data:
            self.device.app_clear(package)
        self.device.app_auto_grant_permissions(package)
        self.earlier_crashes = self.crash_lines()
        self.restart()

    @staticmethod
    def launch(package: str, activity: str | None, clear_data: bool) -> closing[App]:
        return closing(App(package, activity, clear_data))

    def close(self) -> None:
        if self.is_turned:
            self.rotate()

    def restart(self) -> None:
        self.close()
        self.device.app_start(self.package, self.activity, wait=True, stop=True)

    def leave_and_return(self, kill: bool = False) -> None:
        self.device.press("home")
        if kill:
            time.sleep(2)
            self.device.shell(["am", "kill", self.package])
        self.device.app_start(self.package, self.activity, wait=True)

    def open(self, intent: list[str]) -> None:
        self.close()
        self.device.shell(["am", "start", "-S", "-W", *intent])

    def rotate(self) -> None:
        self.is_turned = not self.is_turned
        self.device.orientation = "left" if self.is_turned else "natural"

    def type(self, field: u2.UiObject, text: str) -> None:
        field.set_text(text)  # type: ignore[no-untyped-call]
        # An open keyboard would take the next Back.
        if "mInputShown=true" in self.device.shell(["dumpsys", "input_method"]).output:
            self.device.press("back")

    def cannot(self, what: str) -> None:
        raise NotImplementedError(f"uiautomator2 cannot {what}; use `droidagent replay`")

    def expect(self, is_met: bool, that: Expectation) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self.shows(that) != is_met:
            assert time.monotonic() < deadline, "the screen is not as expected"
            time.sleep(0.25)

    def shows(self, that: Expectation) -> bool:
        screen = fromstring(self.device.dump_hierarchy())
        screen[:] = [window for window in screen if window.get("package") == self.package]
        if toast := self.device.last_toast:
            screen.append(Element("node", text=toast))
        found = that.count_under(screen)
        return found > 0 if that.times is None else found == that.times

    def scroll_to(self, text: str) -> None:
        if not self.shows(Expectation(name=text)):
            self.device(scrollable=True).scroll.to(text=text)
        self.expect(True, Expectation(name=text))

    def by_id(self, pattern: str, nth: int) -> u2.UiObject:
        return self.find(nth, resourceIdMatches=f"(.*/)?{pattern}")

    def by_label(self, pattern: str, nth: int) -> u2.UiObject:
        loose = "(?is)" + pattern.replace(" ", r"\s+")
        return self.find(nth, textMatches=loose, descriptionMatches=loose)

    def field_at(self, x: float, y: float) -> u2.UiObject:
        self.device.click(x, y)
        return self.device(focused=True)

    def find(self, nth: int, **any_of: str) -> u2.UiObject:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            for kind, pattern in any_of.items():
                control = self.device(instance=nth, **{kind: pattern})
                if control.exists:
                    # Only a toast that follows this step may meet an expectation.
                    self.device.clear_toast()  # type: ignore[no-untyped-call]
                    return control
            time.sleep(0.25)
        self.assert_no_crash()
        raise AssertionError(f"no control matches {any_of}")

    def crash_lines(self) -> list[str]:
        log = self.device.shell(["logcat", "-d", "-b", "crash,system"]).output
        marks = (f"Process: {self.package}", f">>> {self.package}", f"ANR in {self.package}")
        return [line for line in log.splitlines() if any(mark in line for mark in marks)]

    def assert_no_crash(self) -> None:
        time.sleep(LATE_CRASH_SECONDS)
        crashes = [line for line in self.crash_lines() if line not in self.earlier_crashes]
        assert not crashes, f"the app crashed: {crashes}"
