//! A function and its plan as the Rust that a teacher would write: the user's names, plain loops, and no checks.

mod arithmetic;
mod bases;
mod batch;
mod bitmask;
mod carriers;
mod constant;
mod cyclic;
mod effects;
mod exact;
mod fill;
mod foreign;
mod frontier;
mod known;
mod list;
mod memo;
mod overflow;
mod padding;
mod power;
mod query;
mod ranges;
mod reducer;
mod residue;
mod sentinel;
mod sources;
mod speedup;
mod splits;
mod stage;
mod storage;
mod totals;
mod value;
mod way;
mod whole;

use super::Stage;
use super::helpers::{Helper, Helpers};
use super::source::{Owner, Source, Written, comments_above};
use super::syntax::*;
use super::types::{Int, Ty, Types, arithmetic_of};
use crate::ir::*;
use crate::plan::{Group, Loop, Plan, Refusal, Tabulation, Window};
use exact::{Exact, cast};
use known::{Test, only_if};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use ranges::Run;
use stage::Keeping;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use storage::Substitute;
use syn::spanned::Spanned;

/// A function in plain Rust.
pub struct Lesson {
    pub code: String,
    /// Where it departs from the stage or the plan.
    pub notes: Vec<String>,
    pub recurses: bool,
    /// Whether it needs the stand-ins for the runtime's types.
    pub has_stand_ins: bool,
}

/// Why there is no lesson.
pub enum Declined {
    /// The stage that was asked for does not apply.
    Stage(Refusal),
    /// The function needs the macro.
    Function(Refusal),
}

struct Teacher<'a> {
    function: &'a Function,
    plan: &'a Plan,
    source: &'a Source<'a>,
    owner: &'a Owner,
    helpers: &'a Helpers,
    /// `None` follows the plan, with its speedups.
    stage: Option<Stage>,
    /// Whether the result must be a `const fn`.
    is_const: bool,
    /// Whether memos are recursive functions, and not closures.
    has_plain_memos: bool,
    types: Types<'a>,
    /// By table.
    keeping: Vec<Keeping>,
    draft: Draft<'a>,
}

/// What changes as a function is written.
#[derive(Default)]
struct Draft<'a> {
    remarks: Remarks,
    notes: RefCell<Vec<String>>,
    refusal: RefCell<Option<Refusal>>,
    /// Set if a memo cannot be a recursive function.
    needs_closures: Cell<bool>,

    /// The user's names, and those given out for the whole function.
    reserved: RefCell<HashSet<String>>,
    /// The names that mean the same throughout the function, by the names that were wanted.
    shared: RefCell<BTreeMap<String, Ident>>,
    /// The names given out within the current statement.
    locals: RefCell<Vec<String>>,
    /// The variables that rules use and the user did not write, with their types.
    variables: RefCell<Vec<(Ident, TokenStream)>>,
    imports: RefCell<BTreeSet<(&'static str, String)>>,
    key_enums: RefCell<BTreeMap<Vec<TableId>, Ident>>,

    readers: RefCell<BTreeMap<TableId, sentinel::Reader>>,
    recursions: RefCell<BTreeMap<TableId, memo::Recursion>>,
    moduli: RefCell<BTreeMap<TableId, residue::Modulus>>,
    /// The places in the source of the steps that must not wrap.
    checked: RefCell<HashSet<std::ops::Range<usize>>>,
    /// Bounds that have a variable of their own.
    pinned: RefCell<Vec<(*const Node, Exact)>>,
    /// The other names of variables that the answer hides from a way back.
    aliases: RefCell<Vec<Substitute>>,

    /// Nodes that other code stands for, such as the results of reducers whose loops precede the current statement.
    hoisted: RefCell<Vec<(*const Node, TokenStream)>>,
    substitutes: RefCell<Vec<Substitute>>,
    /// Sums that are not negative here.
    known: RefCell<Vec<Exact>>,
    speedups: RefCell<Vec<speedup::Speedup<'a>>>,
    /// The values of the choices whose winners a way back is looking for.
    winners: RefCell<Vec<Ident>>,
    /// The variables that the current recursive function has by reference.
    borrowed: RefCell<Vec<BindingId>>,
    in_recursion: Cell<bool>,
    in_answer: Cell<bool>,
}

impl<'a> std::ops::Deref for Teacher<'a> {
    type Target = Draft<'a>;
    fn deref(&self) -> &Draft<'a> {
        &self.draft
    }
}

/// The word before statements that stay only if later code uses the name that they declare.
const OPTIONAL: &str = "__dp_optional";

/// Writes a function at one stage, or with `None` as its plan has it.
pub fn lesson(
    source: &Source,
    written: &Written,
    (function, plan): (&Function, &Plan),
    stage: Option<Stage>,
    helpers: &Helpers,
) -> Result<Lesson, Declined> {
    let attempt = |has_plain_memos: bool| {
        let mut teacher = Teacher {
            function,
            plan,
            source,
            owner: &written.owner,
            helpers,
            stage,
            is_const: function.is_const() && stage != Some(Stage::Memo),
            has_plain_memos,
            types: Types::infer(&source.types, function, written.owner.ty.as_ref()),
            keeping: Vec::new(),
            draft: Draft { reserved: RefCell::new(words(&written.tokens)), ..Draft::default() },
        };
        teacher.check_tables().map_err(Declined::Function)?;
        teacher.choose_keeping().map_err(Declined::Stage)?;
        teacher.is_const &= !teacher.recurses();
        teacher.find_checked_steps();
        Ok((teacher.whole_function(), teacher))
    };
    let (tokens, teacher) = match attempt(true)? {
        (_, teacher) if teacher.needs_closures.get() => attempt(false)?,
        written => written,
    };
    if let Some(refusal) = teacher.refusal.take() {
        return Err(Declined::Function(refusal));
    }
    let has_stand_ins = words(&tokens).contains(&helpers.support().to_string())
        || function
            .table_ids()
            .any(|id| matches!(teacher.types.cell(id), Ty::Number(_)) || plan.ways.passes(Way::Top, id));
    let functions = [Some(tokens), teacher.batch()].into_iter().flatten().map(|tokens| teacher.remarks.print(tokens));
    let code = functions.collect::<syn::Result<Vec<_>>>().map(|each| each.join("\n"));
    let code = code.map_err(|error| format!("it cannot be printed: {error}"));
    Ok(Lesson {
        code: code.map_err(Declined::Function)?,
        notes: teacher.notes.take(),
        recurses: teacher.recurses(),
        has_stand_ins,
    })
}

impl Teacher<'_> {
    fn check_tables(&self) -> Result<(), Refusal> {
        for id in self.function.table_ids() {
            let Table { name, has_infinities, modulus, .. } = &self.function[id];
            if (*has_infinities || modulus.is_some()) && self.types.result(Arithmetic::Table(id)).is_none() {
                return Err(format!(
                    "`{name}` uses `INF` or `mod`, and the file does not show which number its cells are"
                ));
            }
        }
        Ok(())
    }

    fn recurses(&self) -> bool {
        self.function.table_ids().any(|table| self.is_cached(table))
    }

    fn whole_function(&self) -> TokenStream {
        let Function { header, inner_attributes, body, .. } = self.function;
        let mut code = TokenStream::new();
        for (position, part) in body.iter().enumerate() {
            self.in_answer.set(matches!(part, Part::Answer(_)));
            match part {
                Part::Prelude(statement) => code.extend([self.comments_above(statement.span()), quote!(#statement)]),
                Part::System(system) => {
                    let groups =
                        self.plan.groups.iter().filter(|group| self.function[group.tables[0]].system == *system);
                    code.extend(groups.map(|group| self.group(group)));
                    let tables =
                        self.function.systems[*system].tables.iter().filter(|&&id| self.plan.ways.is_retraced(id));
                    let aliases = self.declare_aliases(tables.flat_map(|&id| &self.function[id].clauses));
                    code.extend([aliases, self.remarks.blank()]);
                }
                Part::Answer(statement) => {
                    code.extend(self.comments_above(match &**statement {
                        Statement::Let { keyword, .. } => *keyword,
                        Statement::Expression { node, .. } => node.location.start,
                        Statement::Item(item) => item.span(),
                    }));
                    code.extend(self.statement(statement, position + 1 == body.len()));
                }
            }
        }
        let Header { attributes, visibility, signature, .. } = header;
        let (mut signature, mut code) = (signature.clone(), self.without_unused(code));
        signature.constness = signature.constness.filter(|_| !self.recurses());
        if self.recurses() {
            code = self.on_large_stack(code);
        } else if self.is_const {
            code = self.constant_body(&code);
        }
        let (imports, enums) = (self.imports(&code), self.declare_key_enums());
        quote!(#(#attributes)* #visibility #signature { #(#inner_attributes)* #imports #enums #code })
    }

    /// Runs a function's `code` on a thread of its own, if the file shows that it can.
    fn on_large_stack(&self, code: TokenStream) -> TokenStream {
        let syn::Signature { inputs, output, asyncness, .. } = &self.function.header.signature;
        let given = inputs.iter().map(|input| match input {
            syn::FnArg::Typed(typed) => Some(&*typed.ty),
            syn::FnArg::Receiver(_) => self.owner.ty.as_ref(),
        });
        let result = if let syn::ReturnType::Type(_, ty) = output { Some(Some(&**ty)) } else { None };
        let mut types = given.chain(result);
        let is_free = asyncness.is_none() && !self.source.words.contains("thread_local");
        if !is_free || !types.all(|ty| ty.is_some_and(|ty| self.source.types.may_cross_threads(ty))) {
            let why = "since the file does not show that it can move to a thread";
            self.note(Some(format!("the recursion runs on the caller's stack, {why}")));
            return code;
        }
        let run = self.helpers.name(Helper::Plain("on_large_stack"));
        quote!(#run(move || #output { #code }))
    }

    /// Whether an item of a `module` of std can be used by its bare name.
    fn import(&self, module: &'static str, name: &Ident) -> bool {
        let is_bound = self.function.bindings.iter().any(|binding| binding.name == *name)
            || self.function.tables.iter().any(|table| table.name == *name);
        let is_free = !is_bound && !self.source.types.declares(&name.to_string());
        self.imports.borrow_mut().extend(is_free.then(|| (module, name.to_string())));
        is_free
    }

    fn hash_map(&self) -> TokenStream {
        let name = word("HashMap");
        let is_free = !self.source.words.contains("HashMap") && self.import("collections", &name);
        if is_free { quote!(#name) } else { quote!(std::collections::#name) }
    }

    fn imports(&self, code: &TokenStream) -> TokenStream {
        let (used, imports) = (words(code), self.imports.borrow());
        let of_module = |module: &str| {
            let names = imports.iter().filter(|(home, name)| *home == module && used.contains(name));
            let (module, names): (_, Vec<Ident>) = (word(module), names.map(|(_, name)| word(name)).collect());
            (!names.is_empty()).then(|| quote!(use std::#module::{#(#names),*};))
        };
        ["cmp", "collections"].into_iter().filter_map(of_module).collect()
    }

    /// Stands for a `declaration` of `name`, until [`Self::without_unused`] keeps or drops it.
    fn optional(&self, name: &Ident, declaration: TokenStream) -> TokenStream {
        let marker = word(OPTIONAL);
        quote!(#marker #name { #declaration })
    }

    fn without_unused(&self, code: TokenStream) -> TokenStream {
        let (mut earlier, mut later): (Vec<TokenTree>, Vec<TokenStream>) = (code.into_iter().collect(), Vec::new());
        while let Some(token) = earlier.pop() {
            later.push(match (&earlier[..], token) {
                ([.., TokenTree::Ident(marker), name], TokenTree::Group(declaration)) if marker == OPTIONAL => {
                    let is_used = later.iter().any(|code| words(code).contains(&name.to_string()));
                    earlier.truncate(earlier.len() - 2);
                    if is_used { declaration.stream() } else { TokenStream::new() }
                }
                (_, token) => token.into(),
            });
        }
        later.into_iter().rev().collect()
    }

    /// Tells where the result departs from the stage or the plan.
    fn note(&self, note: Option<String>) {
        self.notes.borrow_mut().extend(note);
    }

    /// The user's own comments on the lines before `span`.
    fn comments_above(&self, span: Span) -> TokenStream {
        let lines = comments_above(self.source.text, span.byte_range().start);
        lines.into_iter().map(|line| self.remarks.comment(line)).collect()
    }

    /// Gives up on the function. The result stands in for the expression that could not be written.
    fn decline(&self, refusal: impl Into<Refusal>) -> TokenStream {
        self.refusal.borrow_mut().get_or_insert_with(|| refusal.into());
        quote!(())
    }

    fn unused(&self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            self.reserved.borrow().contains(name) || self.locals.borrow().iter().any(|local| local == name)
        };
        fresh(&wanted.replace("r#", ""), is_taken)
    }

    /// A name for the rest of the function.
    fn reserve(&self, wanted: &str) -> Ident {
        let name = self.unused(wanted);
        self.reserved.borrow_mut().insert(name.clone());
        word(&name)
    }

    /// A name for the whole function, which is the same whenever it is `wanted`.
    fn shared(&self, wanted: &str) -> Ident {
        self.shared.borrow_mut().entry(wanted.into()).or_insert_with(|| self.reserve(wanted)).clone()
    }

    /// A name until the nearest [`Self::naming`] ends.
    fn local(&self, wanted: &str) -> Ident {
        let name = self.unused(wanted);
        self.locals.borrow_mut().push(name.clone());
        word(&name)
    }

    fn naming<R>(&self, work: impl FnOnce() -> R) -> R {
        scoped(&self.locals, work)
    }
}

/// Runs `work`, and forgets what it pushes on `stack`.
fn scoped<T, R>(stack: &RefCell<Vec<T>>, work: impl FnOnce() -> R) -> R {
    let outer = stack.borrow().len();
    let result = work();
    stack.borrow_mut().truncate(outer);
    result
}
