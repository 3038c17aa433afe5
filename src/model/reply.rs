//! Finding the answer in what a model wrote.

use serde_json::Value;

/// The first JSON object after any reasoning, which may itself hold braces.
pub fn json_object(content: &str) -> Option<Value> {
    let answer = content.rsplit("</think>").next()?;
    let parse_at = |(start, _)| serde_json::Deserializer::from_str(&answer[start..]).into_iter::<Value>().next()?.ok();
    answer.match_indices('{').take(20).find_map(parse_at)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn m2_reasoning_and_fences_are_skipped() {
        assert_eq!(
            json_object("maybe {\"a\": 0}</think>Here {you} go:\n```json\n{\"a\": 1}\n```"),
            Some(json!({"a": 1}))
        );
        assert_eq!(json_object("{\"a\": "), None);
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn an_answer_is_found_whatever_surrounds_it(reasoning: String, after in "[^<]*") {
            let content = format!("{reasoning}</think>{}{after}", json!({"a": 1}));
            prop_assert_eq!(json_object(&content), Some(json!({"a": 1})));
        }
    }
}
