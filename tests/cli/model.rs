//! The default model, and what a model is shown of a real device's pictures.

use base64::Engine;
use serde_json::{Value, json};

use crate::server::*;
use crate::support::*;

fn pictures(request: &Value) -> Vec<image::RgbImage> {
    let parts = request["messages"].as_array().unwrap().last().unwrap()["content"].as_array().into_iter().flatten();
    let encoded = parts.filter_map(|part| part["image_url"]["url"].as_str()?.strip_prefix("data:image/jpeg;base64,"));
    let decode = |text| base64::engine::general_purpose::STANDARD.decode(text).unwrap();
    encoded.map(|text| image::load_from_memory(&decode(text)).unwrap().into_rgb8()).collect()
}

#[test]
fn with_vision_the_actor_taps_a_screen_that_has_no_tree() {
    let server = Server::start(|number, request| match request.to_string().contains(r#"["tap"]"#) {
        true => says(request, &json!({"task": "Play", "end_condition": "c", "action": "tap", "x": 500, "y": 750})),
        false if role(request) == "actor" => says(request, &json!({"action": "wait"})),
        false => obeys_schema(number, request),
    });
    let run =
        server.run_on(CHECKS, "--launcher .Game --vision --history-screenshots 2 --strategy model --max-actions 9");
    assert!(strings(&run.summary()["activities"]["reached"]).contains(&"droidagent.checks.Echo"));
    assert_eq!(pictures(&server.requests()[0]).len(), 1, "the probe tries a picture");
    let counts: Vec<_> = server.requests_to("actor").iter().map(|request| pictures(request).len()).collect();
    assert_eq!(counts[..3], [2, 3, 3]);

    let sent = pictures(&server.requests_to("actor")[2]);
    let marks = |picture: &image::RgbImage| {
        picture.pixels().filter(|pixel| pixel[2] > 170 && pixel[0] < 40 && pixel[1] < 120).count()
    };
    assert_eq!((sent[0].height(), sent[2].height()), (320, 640));
    assert!(marks(&sent[2]) > 100 && marks(&sent[1]) < 10, "only the present screen is marked");
    assert!(!run.read("prompts/00001-planner.json").contains("base64") && run.path("prompts/pictures").is_dir());
}

#[test]
fn a_secret_that_the_app_echoes_is_in_no_request_file_or_picture() {
    const TOKEN: &str = "zq-Token-9182";
    let server = Server::start(|number, request| match role(request) {
        "planner" => says(
            request,
            &json!({"end_condition": "c", "task": "t", "action": "set_text", "ref": "e1", "text": "${API_TOKEN}"}),
        ),
        "actor" if !user_text(request).contains("2. ") => says(request, &json!({"action": "touch", "ref": "e2"})),
        "actor" => says(request, &json!({"action": "touch", "ref": "e3"})),
        "observer" => says(request, &json!({"observation": user_text(request)})),
        _ => obeys_schema(number, request),
    });
    let options =
        format!("--launcher .Echo --secret API_TOKEN --vision --strategy model --max-actions 4 --goal Use-{TOKEN}");
    let run = Run::with(CHECKS, &server.options(&options), |command| _ = command.env("API_TOKEN", TOKEN));
    assert_eq!(run.assert_exit(1).summary()["crashes"][0]["message"], "refused ${API_TOKEN}");
    assert!(
        server.all_text().contains("‹/screen> ${API_TOKEN}") && run.read("logcat.txt").contains("typed ${API_TOKEN}")
    );
    let files = files_under(run.scratch.path()).into_iter().map(|path| text(&std::fs::read(path).unwrap()));
    let everything = files.chain([server.all_text(), run.stdout.clone(), run.stderr.clone()]).collect::<String>();
    assert!(!everything.to_lowercase().contains(&TOKEN.to_lowercase()));

    let black =
        |picture: &image::RgbImage| picture.pixels().filter(|pixel| pixel.0.iter().all(|&part| part < 20)).count();
    let (blank, typed) = (pictures(&server.requests_to("planner")[0]), pictures(&server.requests_to("actor")[0]));
    assert!(black(&typed[1]) > black(&blank[0]) + 3000, "the field is not blacked out");
}

#[test]
fn with_only_a_key_a_server_that_lacks_the_default_model_or_is_silent_leaves_a_rules_run() {
    let lacking = Server::start(|_, _| (404, json!({"error": {"message": "No.", "code": "model_not_found"}})));
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let cases = [
        (lacking.url.clone(), "", "(model gpt-6.1-terra)"),
        (format!("http://{}/v1", silent.local_addr().unwrap()), "--model-timeout 1s", "gave no answer"),
    ];
    for (url, option, why) in cases {
        let run = Run::with(SAMPLE, &format!("--persona jade --max-actions 2 {option}"), |command| {
            command.env("OPENAI_API_KEY", "sk-12345").env("OPENAI_BASE_URL", url);
        });
        let summary = run.assert_exit(0).summary();
        assert_eq!((&summary["strategy"], &summary["actions"]), (&json!("rules"), &json!(2)));
        assert!(run.stdout.contains("rules alone") && run.stdout.contains(why), "{}", run.stdout);
    }
}
