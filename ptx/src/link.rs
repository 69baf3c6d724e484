//! Gives each name at module scope one meaning across all the inputs of a program.

use foldhash::{HashMap, HashSet};

use crate::error::{Fallible, Fault};
use crate::ir::{Base, Function, FunctionId, Linkage, OperandKind, Program, VariableId};
use crate::isa::Space;

/// One input's declaration or definition of a name.
struct Claim<'a> {
    name: &'a str,
    at: u32,
    linkage: Linkage,
    /// Of two `.common` variables, the larger stays.
    size: u64,
}

pub fn link(mut program: Program) -> Fallible<Program> {
    link_functions(&mut program)?;
    link_variables(&mut program)?;
    resolve_references(&mut program)?;
    keep_names_apart(&mut program);
    Ok(program)
}

/// For each claim, the index of the one that stands for it.
fn choose(claims: &[Claim]) -> Fallible<Vec<usize>> {
    let mut chosen = HashMap::<&str, usize>::default();
    let is_shared = |claim: &Claim| claim.linkage != Linkage::Internal;
    for (index, claim) in claims.iter().enumerate().filter(|it| is_shared(it.1)) {
        let best = chosen.entry(claim.name).or_insert(index);
        let rival = &claims[*best];
        if *best != index && [rival.linkage, claim.linkage] == [Linkage::Visible; 2] {
            let message = format!("`{}` is already defined by another input", claim.name);
            return Err(Fault::invalid(claim.at, message));
        }
        if (claim.linkage, claim.size) > (rival.linkage, rival.size) {
            *best = index;
        }
    }
    let choice = |(index, claim)| match is_shared(claim) {
        true => chosen[claim.name],
        false => index,
    };
    Ok(claims.iter().enumerate().map(choice).collect())
}

fn mismatch(name: &str, at: u32) -> Fault {
    Fault::invalid(
        at,
        format!("`{name}` does not match its definition in another input"),
    )
}

fn link_functions(program: &mut Program) -> Fallible<()> {
    fn claim(function: &Function) -> Claim<'_> {
        let is_defined = function.body.is_some() || function.alias_of.is_some();
        let linkage = if is_defined {
            function.linkage
        } else {
            Linkage::External
        };
        Claim {
            name: &function.name,
            at: function.at,
            linkage,
            size: 0,
        }
    }
    let functions = &mut program.functions;
    let choices = choose(&functions.iter().map(claim).collect::<Vec<_>>())?;
    for (index, choice) in choices.into_iter().enumerate() {
        let Ok([function, chosen]) = functions.get_disjoint_mut([index, choice]) else {
            continue;
        };
        if (function.is_kernel, function.signature) != (chosen.is_kernel, chosen.signature) {
            return Err(mismatch(&function.name, function.at));
        }
        (function.body, function.alias_of) = (None, Some(FunctionId(choice as u32)));
    }
    // A declaration may lead to an `.alias`, and that to a weak definition which another replaces.
    for index in 0..functions.len() {
        let chain = std::iter::successors(functions[index].alias_of, |id| {
            functions[id.index()].alias_of
        });
        if let Some(last) = chain.take(3).last() {
            if functions[last.index()].alias_of.is_some() {
                let function = &functions[index];
                let message = format!("`{}` is an alias of an alias", function.name);
                return Err(Fault::invalid(function.at, message));
            }
            functions[index].alias_of = Some(last);
            functions[last.index()].is_address_taken |= functions[index].is_address_taken;
        }
    }
    Ok(())
}

fn link_variables(program: &mut Program) -> Fallible<()> {
    let claims = program.variables.iter().map(|variable| Claim {
        name: &variable.name,
        at: variable.at,
        // An `.extern .shared` array without a size is the launch's dynamic memory.
        linkage: match variable.space == Space::Shared && variable.size == 0 {
            true => Linkage::Internal,
            false => variable.linkage,
        },
        size: variable.size * u64::from(variable.linkage == Linkage::Common),
    });
    let choices = choose(&claims.collect::<Vec<_>>())?;
    let mut has_moved = false;
    for (index, &choice) in choices.iter().enumerate() {
        if let Ok([variable, chosen]) = program.variables.get_disjoint_mut([index, choice]) {
            if variable.space != chosen.space {
                return Err(mismatch(&variable.name, variable.at));
            }
            chosen.alignment = chosen.alignment.max(variable.alignment);
            (variable.linkage, variable.pointers) = (Linkage::External, Vec::new());
            has_moved = true;
        }
    }
    if has_moved {
        redirect(program, |id| *id = VariableId(choices[id.index()] as u32));
    }
    Ok(())
}

fn redirect(program: &mut Program, change: impl Fn(&mut VariableId)) {
    let bodies = program.functions.iter_mut().flat_map(|it| &mut it.body);
    for operand in bodies.flat_map(|body| &mut body.operands) {
        if let OperandKind::Variable(id, _) | OperandKind::Address(Base::Variable(id), _) =
            &mut operand.kind
        {
            change(id);
        }
    }
    let pointers = program.variables.iter_mut().flat_map(|it| &mut it.pointers);
    pointers.for_each(|pointer| change(&mut pointer.target));
}

/// Completes the initial values that hold addresses.
fn resolve_references(program: &mut Program) -> Fallible<()> {
    for index in 0..program.variables.len() {
        for pointer in std::mem::take(&mut program.variables[index].function_pointers) {
            let address = program.definition(pointer.target).address();
            pointer.write(address, &mut program.variables[index].data);
        }
        let variable = &program.variables[index];
        let mut targets = variable.pointers.iter().map(|it| &program[it.target]);
        if let Some(target) = targets.find(|target| target.is_external()) {
            let message = format!("`{}` is never defined", target.name);
            return Err(Fault::invalid(variable.at, message));
        }
    }
    Ok(())
}

/// Of the kernels and variables that share a name, a visible one keeps it, or else the first.
fn keep_names_apart(program: &mut Program) {
    let kernels = program
        .functions
        .iter_mut()
        .filter(|it| it.is_kernel && it.body.is_some());
    let variables = program
        .variables
        .iter_mut()
        .filter(|it| it.is_module_scope && !it.is_external());
    let mut names: Vec<_> = kernels
        .map(|it| (it.linkage, &mut it.name))
        .chain(variables.map(|it| (it.linkage, &mut it.name)))
        .collect();
    names.sort_by_key(|(linkage, _)| *linkage == Linkage::Internal);
    let mut taken = HashSet::default();
    for (index, (_, name)) in names.into_iter().enumerate() {
        if !taken.insert(name.clone()) {
            *name = format!("{name}.{index}.again").into();
        }
    }
}
