//! The source keeps the rules of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, UseTree};

/// A path from the crate's root, such as `["store", "ledger", "Ledger"]`.
type ItemPath = Vec<String>;

/// What one file says, outside its tests.
#[derive(Default)]
struct Module {
    path: ItemPath,
    imports: Vec<ItemPath>,
    exports: Vec<ItemPath>,
}

impl Module {
    fn absolute(&self, words: &[String]) -> ItemPath {
        let mut path = self.path.clone();
        for word in words {
            match word.as_str() {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                "self" => {}
                _ => path.push(word.clone()),
            }
        }
        path
    }
}

fn leaves(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(step) => leaves(&step.tree)
            .into_iter()
            .map(|rest| [vec![step.ident.to_string()], rest].concat())
            .collect(),
        UseTree::Name(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Rename(leaf) => vec![vec![leaf.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
        UseTree::Group(group) => group.items.iter().flat_map(leaves).collect(),
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(_) => {}
            Item::Use(import) => {
                let paths: Vec<_> =
                    leaves(&import.tree).iter().map(|words| self.absolute(words)).collect();
                match import.vis {
                    syn::Visibility::Inherited => self.imports.extend(paths),
                    _ => self.exports.extend(paths),
                }
            }
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let words: Vec<_> = path.segments.iter().map(|step| step.ident.to_string()).collect();
        if words.len() > 1 {
            self.imports.push(self.absolute(&words));
        }
        syn::visit::visit_path(self, path);
    }
}

fn modules() -> BTreeMap<ItemPath, Module> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for file in walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path()) {
        let inner = file.strip_prefix(&source).unwrap().to_str().unwrap();
        let Some(inner) = inner.strip_suffix(".rs") else { continue };
        let path = inner.split('/').filter(|step| *step != "mod");
        if path.clone().any(|step| ["main", "lib", "tests", "conformance"].contains(&step)) {
            continue;
        }
        let mut module = Module { path: path.map(String::from).collect(), ..Module::default() };
        module.visit_file(&syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap());
        modules.insert(module.path.clone(), module);
    }
    modules
}

/// The file that defines an item, following `pub use`.
fn home(modules: &BTreeMap<ItemPath, Module>, item: &[String]) -> Option<ItemPath> {
    let module = (1..=item.len()).rev().find_map(|length| modules.get(&item[..length]))?;
    let name = item.get(module.path.len());
    let export = module.exports.iter().find(|export| export.last() == name && export[..] != *item);
    export.map_or(Some(module.path.clone()), |export| home(modules, export))
}

/// For each file, the other files that it uses.
fn dependencies() -> BTreeMap<ItemPath, BTreeSet<ItemPath>> {
    let modules = modules();
    let used = |module: &Module| {
        let homes = module.imports.iter().filter_map(|item| home(&modules, item));
        (module.path.clone(), homes.filter(|home| *home != module.path).collect())
    };
    modules.values().map(used).collect()
}

/// The layers from the bottom up, as `src/lib.rs` lists them.
fn layers() -> Vec<&'static str> {
    let lines = include_str!("../src/lib.rs").lines();
    lines.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect()
}

/// This is the quick check. `.ci/layers` has the compiler prove it, by compiling each layer without
/// those above it.
#[test]
fn a_layer_imports_only_from_those_below_it() {
    let layer = |path: &[String]| layers().iter().position(|name| *name == path[0]).unwrap();
    for (file, used) in dependencies() {
        assert!(used.iter().all(|other| layer(other) <= layer(&file)), "{file:?} uses {used:?}");
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let mut left = dependencies();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > 500, "the imports were not found");
    // A file that uses none of those left, or that none of them uses, is in no circle.
    while let Some(free) = left.keys().find(|&file| {
        !left[file].iter().any(|other| left.contains_key(other))
            || !left.values().any(|used| used.contains(file))
    }) {
        left.remove(&free.clone());
    }
    assert!(left.is_empty(), "{:?}", left.keys().map(|path| path.join("::")).collect::<Vec<_>>());
}

#[test]
fn only_the_top_layers_print() {
    for (file, used) in dependencies() {
        let prints = used.iter().any(|other| other.join("::") == "support::output");
        assert!(!prints || ["cli", "report"].contains(&&*file[0]), "{file:?} prints");
    }
}
