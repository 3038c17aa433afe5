//! Which activities and which code count for coverage, and why the rest do not.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Activity, App};

/// Libraries that bring activities of their own. A list of them, and not a test of the app's
/// package name, since an app's own classes may live under any name.
const LIBRARIES: &[(&str, &[&str])] = &[
    ("AndroidX", &["androidx.", "android.support.", "android.app."]),
    ("Google Play services", &["com.google.android.gms.", "com.google.android.play.", "com.android.billingclient."]),
    ("Firebase", &["com.google.firebase.", "com.firebase.ui."]),
    ("a Google library", &["com.google.android.libraries.", "com.google.mlkit.", "com.google.ar."]),
    ("LeakCanary", &["leakcanary.", "com.squareup.leakcanary."]),
    ("a debugging library", &["com.chuckerteam.", "com.readystatesoftware.chuck.", "com.facebook.react.devsupport."]),
    (
        "a crash reporter",
        &["org.acra.", "cat.ereza.customactivityoncrash.", "com.instabug.", "net.hockeyapp.", "io.sentry."],
    ),
    (
        "an advertising library",
        &[
            "com.google.ads.",
            "com.facebook.ads.",
            "com.applovin.",
            "com.unity3d.ads.",
            "com.unity3d.services.",
            "com.ironsource.",
            "com.mopub.",
            "com.vungle.",
            "com.inmobi.",
            "com.chartboost.",
            "com.adcolony.",
            "com.mbridge.",
            "com.bytedance.sdk.openadsdk.",
            "com.startapp.",
            "com.amazon.device.ads.",
        ],
    ),
    (
        "a sign-in or payment library",
        &[
            "com.facebook.FacebookActivity",
            "com.facebook.CustomTab",
            "net.openid.appauth.",
            "com.auth0.android.",
            "com.microsoft.identity.",
            "com.stripe.android.",
            "com.braintreepayments.",
            "com.paypal.android.",
        ],
    ),
    (
        "a messaging library",
        &["com.onesignal.", "com.braze.", "com.appboy.", "com.urbanairship.", "io.intercom.", "zendesk."],
    ),
    (
        "a picture or barcode library",
        &[
            "com.theartofdev.edmodo.cropper.",
            "com.canhub.cropper.",
            "com.yalantis.ucrop.",
            "com.zhihu.matisse.",
            "com.journeyapps.barcodescanner.",
        ],
    ),
    (
        "a utility library",
        &[
            "com.karumi.dexter.",
            "pub.devrel.easypermissions.",
            "com.jakewharton.processphoenix.",
            "com.mikepenz.aboutlibraries.",
        ],
    ),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Excluded {
    pub name: String,
    pub why: String,
}

/// What the manifest calls a counted activity.
#[derive(Debug, Clone)]
pub struct Signpost {
    pub activity: String,
    pub label: Option<String>,
}

impl App {
    pub fn signposts(&self) -> Vec<Signpost> {
        let counted = self.activities.iter().filter(|activity| self.why_excluded(activity).is_none());
        let label = |activity: &Activity| activity.label.clone().filter(|label| *label != self.label);
        counted.map(|activity| Signpost { activity: activity.name.clone(), label: label(activity) }).collect()
    }

    /// The Java packages that hold the app's own code: for each counted activity, as much of its package as it shares
    /// with the app's id, or else all of it.
    pub fn own_packages(&self) -> Vec<String> {
        let root = |class: &String| {
            let package = class.rsplit_once('.').map_or("", |(package, _)| package);
            let pairs = package.split('.').zip(self.package.split('.'));
            let shared: Vec<_> = pairs.take_while(|(a, b)| a == b).map(|(part, _)| part).collect();
            if shared.len() >= 2 { shared.join(".") } else { package.to_owned() }
        };
        let roots: BTreeSet<_> = self.counted().iter().map(root).filter(|root| !root.is_empty()).collect();
        let is_outermost = |root: &&String| !roots.iter().any(|outer| root.starts_with(&format!("{outer}.")));
        roots.iter().filter(is_outermost).cloned().collect()
    }

    pub fn counted(&self) -> Vec<String> {
        let counted = self.activities.iter().filter(|activity| self.why_excluded(activity).is_none());
        counted.map(|activity| activity.name.clone()).collect()
    }

    pub fn excluded(&self) -> Vec<Excluded> {
        let exclude =
            |activity: &Activity| Some(Excluded { name: activity.name.clone(), why: self.why_excluded(activity)? });
        self.activities.iter().filter_map(exclude).collect()
    }

    pub(super) fn library_of(&self, class: &str) -> Option<&'static str> {
        // A library's own app, or its demo, is not bundled.
        let own = format!("{}.", self.package);
        let is_bundled = |prefix: &&str| class.starts_with(prefix) && !class.starts_with(&own);
        LIBRARIES.iter().find(|(_, prefixes)| prefixes.iter().any(is_bundled)).map(|(library, _)| *library)
    }

    fn why_excluded(&self, activity: &Activity) -> Option<String> {
        if let Some(library) = self.library_of(&activity.name) {
            return Some(format!("it belongs to {library}"));
        }
        let can_open = self.components().any(|entry| entry.enabled && entry.class() == activity.name);
        (!can_open).then(|| "it is disabled in the manifest".to_owned())
    }
}
