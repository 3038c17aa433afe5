//! Scripted apps that several tests use. One that only one test needs is written in that test.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{AppState, Input, ScriptedApp};

/// Of the persona jade, the only one that the apps let in.
pub const PASSWORD: &str = "Tea-and-maps-42";
const EMAIL: &str = "jade@example.com";
const ACTIVITIES: [&str; 7] = [
    "ListActivity",
    "EditorActivity",
    "NoteActivity",
    "SettingsActivity",
    "AboutActivity",
    "SignInActivity",
    "AccountActivity",
];

/// Like the sample app, with its three crashes: on syncing, on printing a note, and on rotating the editor.
pub fn notes() -> ScriptedApp {
    fixed_notes().and(|app, input| match (app.activity(), input) {
        (_, Input::Touch("Sync now")) => app.crash("NullPointerException", "sync"),
        (_, Input::Touch("Print")) => app.crash("StringIndexOutOfBoundsException", "print"),
        ("EditorActivity", Input::Rotate) => app.crash("ClassCastException", "onRestoreInstanceState"),
        _ => {}
    })
}

/// It shows nothing but its sign-in until someone has signed in.
pub fn notes_behind_sign_in() -> ScriptedApp {
    notes().and(|app, input| match (app.activity(), input) {
        ("ListActivity", _) if !app.has("account") => app.replace_with("SignInActivity"),
        ("AccountActivity", Input::Touch("Sign in")) => app.replace_with("ListActivity"),
        _ => {}
    })
}

/// With no crash. It keeps one note.
pub fn fixed_notes() -> ScriptedApp {
    ScriptedApp::new(&ACTIVITIES, draw_notes, |app, input| {
        if let Input::Touch(text) = input {
            touch_notes(app, text);
        }
    })
}

fn draw_notes(app: &AppState) -> String {
    const MENU: &str = "Button 'New note' #new_note\nButton 'Sync now' #sync\nButton 'More options'";
    match app.activity() {
        "ListActivity" if app.field("menu") == "open" => "Button 'Settings'\nButton 'Account'".into(),
        "ListActivity" if app.has("note") => format!("ListView #notes\n TextView '$note' clickable\n{MENU}"),
        "ListActivity" => format!("TextView 'No notes yet'\n{MENU}"),
        "EditorActivity" => "EditText #title hint=Title\nEditText #body hint=Note\nButton 'Save' #save".into(),
        "NoteActivity" => "TextView '$note' #title\nButton 'Print' #print\nButton 'Delete' #delete".into(),
        "SettingsActivity" => "CheckBox 'Newest first' #reversed\nButton 'About' #about".into(),
        "AboutActivity" => "TextView 'A notebook'".into(),
        "SignInActivity" => "EditText #email hint=Email type=33\nEditText #password hint=Password type=129 password\n\
                             Button 'Sign in' #sign_in"
            .into(),
        _ => "TextView 'Signed in'\nButton 'Sign out' #sign_out".into(),
    }
}

fn touch_notes(app: &mut AppState, text: &str) {
    let is_in_menu = app.field("menu") == "open";
    if is_in_menu {
        app.finish();
    }
    match (app.activity(), text) {
        ("ListActivity", "New note") => app.open("EditorActivity"),
        ("ListActivity", "More options") => {
            // A window of its own, which Back closes.
            app.open("ListActivity");
            app.stack.last_mut().unwrap().fields.insert("menu".into(), "open".into());
        }
        (_, "Settings") if is_in_menu => app.open("SettingsActivity"),
        (_, "Account") if is_in_menu => app.open(if app.has("account") { "AccountActivity" } else { "SignInActivity" }),
        ("ListActivity", _) if app.data.get("note").is_some_and(|title| title == text) => app.open("NoteActivity"),
        ("EditorActivity", "Save") if app.field("title").trim().is_empty() => {
            app.toasts.push("A note needs a title".into());
        }
        ("EditorActivity", "Save") => {
            app.data.insert("note".into(), app.field("title").to_owned());
            app.finish();
        }
        ("NoteActivity", "Delete") => {
            app.data.remove("note");
            app.finish();
        }
        ("SettingsActivity", "About") => app.open("AboutActivity"),
        ("SignInActivity", "Sign in") if app.field("email") == EMAIL && app.field("password") == PASSWORD => {
            app.save("account", EMAIL);
            app.replace_with("AccountActivity");
        }
        ("SignInActivity", "Sign in") => app.toasts.push("Wrong email or password".into()),
        ("AccountActivity", "Sign out") => {
            app.data.remove("account");
            app.finish();
        }
        _ => {}
    }
}

/// One button raises a count, and the other does nothing.
pub fn counter() -> ScriptedApp {
    let draw = |app: &AppState| format!("Button 'Count'\nTextView '{} so far'\nButton 'Help'", app.data.len());
    ScriptedApp::new(&["ListActivity"], draw, |app, input| {
        if input == Input::Touch("Count") {
            app.save(&app.data.len().to_string(), "");
        }
    })
}

/// The device sees a gap lead to its one crash.
pub fn calendar() -> ScriptedApp {
    ScriptedApp::one_screen("Button 'Next event'\nButton 'Help'", |app, input| {
        if input == Input::Touch("Next event") {
            app.suspect_gap("provider", "the calendar holds nothing at first", "the app crashed on that");
            app.crash("IndexOutOfBoundsException", "showNext");
        }
    })
}

/// It cannot reach its server.
pub fn feed() -> ScriptedApp {
    ScriptedApp::one_screen("TextView 'You are offline'\nButton 'Retry'", |app, input| {
        if input == Input::Touch("Retry") {
            app.meet_gap("network", "example.com could not be looked up");
        }
    })
}

/// Its button crashes it on the touches that `crashes_at` picks, which are counted from 0 over all launches.
pub fn intermittent(crashes_at: fn(u32) -> bool) -> ScriptedApp {
    let touches = AtomicU32::new(0);
    ScriptedApp::one_screen("Button 'Refresh'", move |app, input| {
        if input == Input::Touch("Refresh") && crashes_at(touches.fetch_add(1, Ordering::Relaxed)) {
            app.crash("IllegalStateException", "refresh");
        }
    })
}
