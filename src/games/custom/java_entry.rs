//! Gathers what is compiled with every Java bot of a game: our adapter, and the course's own code.

use anyhow::Result;

use crate::games::definition::JavaAdapter;
use crate::games::package::Package;
use crate::model::{Program, Protocol};
use crate::support::files::{self, extension, file_name};
use crate::support::read_text;

/// The class that plays a Java bot.
const JAVA_ADAPTER: &str = "TestgameClassAdapter";

/// The adapter for a Java class. The sources and jars in the game's shared folder go with each bot.
pub fn java_adapter(entry: &str, package: &Package) -> Result<JavaAdapter> {
    let ours = [
        ("AdapterArguments.java", include_str!("java/AdapterArguments.java")),
        ("AdapterJson.java", include_str!("java/AdapterJson.java")),
        ("AdapterReply.java", include_str!("java/AdapterReply.java")),
    ];
    let mut stand_ins = vec![JavaAdapter::base()];
    stand_ins.extend(ours.map(|(file, source)| (file.into(), source.into())));
    let mut jars = Vec::new();
    if let Some(shared) = package.shared() {
        for (inner, _) in files::walk(&shared, |inner| !file_name(inner).starts_with('.')).flatten()
        {
            let file = shared.join(&inner);
            match extension(&inner).as_str() {
                "java" => stand_ins.push((inner.display().to_string(), read_text(&file)?)),
                "jar" => jars.push(file),
                _ => {}
            }
        }
    }
    Ok(JavaAdapter {
        class: JAVA_ADAPTER,
        source: include_str!("java/TestgameClassAdapter.java"),
        entry: entry.into(),
        has_packages: true,
        handed_out: &[],
        stand_ins,
        jars,
    })
}

/// The command that starts a built bot's adapter with none of the team's classes on its class path.
/// `None` unless our own build made the program's command, since a team can write any other.
pub fn control_command(program: &Program) -> Option<Vec<String>> {
    let [start @ .., class_path, adapter, class] = &program.words[..] else { return None };
    let entries: Vec<_> = class_path.split(':').collect();
    let our_folder = format!("{}/adapter", JavaAdapter::CLASSES);
    let ours = entries.iter().rposition(|entry| entry.ends_with(&our_folder))?;
    let rest =
        [entries[ours..].join(":"), adapter.clone(), class.clone(), entries[..ours].join(":")];
    (program.protocol.name == Protocol::ADAPTED_CLASS).then(|| [start, &rest].concat())
}
