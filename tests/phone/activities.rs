//! `am start`.

use serde_json::json;

use super::state::State;

/// None for an option that it does not know.
pub fn start(phone: &mut State, mut options: &[&str]) -> Option<String> {
    let mut request = json!({"op": "launch"});
    let mut target = "";
    loop {
        options = match options {
            [] => break,
            ["-W" | "-S", rest @ ..] | ["-c" | "-f", _, rest @ ..] => rest,
            ["-a", "android.intent.action.MAIN", rest @ ..] => rest,
            [flag @ ("-a" | "-d" | "-t"), value, rest @ ..] => {
                let field = [("-a", "action"), ("-d", "uri"), ("-t", "type")].into_iter().find(|(own, _)| own == flag);
                request[field?.1] = (*value).into();
                rest
            }
            ["--es", name, value, rest @ ..] => {
                request["extras"][name] = (*value).into();
                rest
            }
            ["--ei" | "--ez", name, value, rest @ ..] => {
                request["extras"][name] = serde_json::from_str(value).ok()?;
                rest
            }
            ["-n" | "-p", name, rest @ ..] => {
                target = name;
                rest
            }
            [component] if !component.starts_with('-') => {
                target = component;
                &[]
            }
            _ => return None,
        };
    }
    let (package, activity) = target.split_once('/').map_or((target, None), |(package, class)| (package, Some(class)));
    if !phone.has(package) {
        return Some(format!("Error type 3\nError: Activity class {{{target}}} does not exist."));
    }
    if let Some(activity) = activity {
        request["activity"] = activity.into();
    }
    Some(match phone.perform(&request)["error"].as_str() {
        Some("declined") => format!("Error: Activity not started, unable to resolve Intent {{ pkg={package} }}"),
        _ => format!("Starting: Intent {{ cmp={target} }}\nStatus: ok\nActivity: {target}\nComplete"),
    })
}
