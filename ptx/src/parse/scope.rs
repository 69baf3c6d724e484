//! Names and labels in nested blocks.

use foldhash::HashMap;

use crate::error::{Fallible, Fault};
use crate::ir::{FunctionId, Operand, OperandKind, Operands, Register, SignatureId, VariableId};
use crate::isa::Type;

use super::lexer::Token;

#[derive(Debug, Clone, Copy)]
pub enum Symbol {
    /// The first of `lanes` consecutive registers.
    Register {
        first: Register,
        lanes: u32,
    },
    /// With the size of an element, for `name[index]`.
    Variable(VariableId, u32),
    Function(FunctionId),
    Labels(Operands),
    Prototype(SignatureId),
}

/// `%r<count>`
#[derive(Debug, Clone, Copy)]
pub struct Series {
    pub first: u32,
    pub count: u32,
    pub lanes: u32,
    pub ty: Type,
    /// An outer series of the same name, whose higher numbers stay visible.
    pub hides: Option<usize>,
}

type AtDepth<T> = (usize, T);

/// A map in which a block's entries hide those of outer blocks until it closes.
struct Shadowing<'a, T> {
    visible: HashMap<&'a str, AtDepth<T>>,
    /// For each declaration: its depth, its name and the entry that it replaced.
    hidden: Vec<(usize, &'a str, Option<AtDepth<T>>)>,
}

impl<T> Default for Shadowing<'_, T> {
    fn default() -> Self {
        Self {
            visible: HashMap::default(),
            hidden: Vec::new(),
        }
    }
}

impl<'a, T: Copy> Shadowing<'a, T> {
    fn declare(&mut self, name: Token<'a>, depth: usize, value: T) -> Fallible<()> {
        let previous = self.visible.insert(name.text, (depth, value));
        self.hidden.push((depth, name.text, previous));
        match previous {
            Some((previous_depth, _)) if previous_depth == depth => Err(duplicate(name)),
            _ => Ok(()),
        }
    }

    fn close(&mut self, depth: usize) {
        while let Some((_, name, previous)) = self.hidden.pop_if(|entry| entry.0 == depth) {
            match previous {
                Some(entry) => self.visible.insert(name, entry),
                None => self.visible.remove(name),
            };
        }
    }
}

#[derive(Default)]
struct Block<'a> {
    labels: HashMap<&'a str, u32>,
    /// Each use of a label, with the index of the operand that waits for its number.
    jumps: Vec<(Token<'a>, usize)>,
}

#[derive(Default)]
pub struct Scopes<'a> {
    names: Shadowing<'a, Symbol>,
    series: Shadowing<'a, Series>,
    hidden_series: Vec<AtDepth<Series>>,
    blocks: Vec<Block<'a>>,
}

pub fn duplicate(name: Token) -> Fault {
    Fault::invalid(name.at, format!("`{}` is already defined", name.text))
}

impl<'a> Scopes<'a> {
    /// 0 at module scope.
    pub fn depth(&self) -> usize {
        self.blocks.len()
    }

    pub fn open(&mut self) {
        self.blocks.push(Block::default());
    }

    /// Ends a block, and fills in the operands that name its labels.
    pub fn close(&mut self, operands: &mut [Operand]) -> Fallible<()> {
        self.names.close(self.depth());
        self.series.close(self.depth());
        let block = self.blocks.pop().unwrap_or_default();
        for (name, index) in block.jumps {
            match (block.labels.get(name.text), self.blocks.last_mut()) {
                (Some(&label), _) => operands[index].kind = OperandKind::Label(label),
                (None, Some(outer)) => outer.jumps.push((name, index)),
                (None, None) => {
                    let message = format!("no label `{}` is in scope", name.text);
                    return Err(Fault::invalid(name.at, message));
                }
            }
        }
        Ok(())
    }

    pub fn declare(&mut self, name: Token<'a>, symbol: Symbol) -> Fallible<()> {
        match self.member_of_series(name.text) {
            Some((depth, _)) if depth == self.depth() => Err(duplicate(name)),
            _ => self.names.declare(name, self.depth(), symbol),
        }
    }

    /// Declares a name at module scope from within a function's heading, unless it is taken.
    /// Returns what the name then stands for.
    pub fn declare_outermost(&mut self, name: Token<'a>, symbol: Symbol) -> Symbol {
        let (depth, found) = self.names.visible.entry(name.text).or_insert((0, symbol));
        if *depth == 0 {
            return *found;
        }
        let mut hidden = self.names.hidden.iter_mut().rev();
        let parameter = hidden.find(|entry| entry.1 == name.text);
        parameter.map_or(symbol, |entry| entry.2.get_or_insert((0, symbol)).1)
    }

    pub fn declare_series(&mut self, prefix: Token<'a>, mut series: Series) -> Fallible<()> {
        if let Some(&outer) = self.series.visible.get(prefix.text) {
            series.hides = Some(self.hidden_series.len());
            self.hidden_series.push(outer);
        }
        self.series.declare(prefix, self.depth(), series)
    }

    pub fn define_label(&mut self, name: Token<'a>, label: u32) -> Fallible<()> {
        let block = self.blocks.last_mut();
        match block.and_then(|block| block.labels.insert(name.text, label)) {
            Some(_) => Err(duplicate(name)),
            None => Ok(()),
        }
    }

    pub fn use_label(&mut self, name: Token<'a>, operand: usize) {
        if let Some(block) = self.blocks.last_mut() {
            block.jumps.push((name, operand));
        }
    }

    pub fn find(&self, name: &str) -> Option<Symbol> {
        let member = self.member_of_series(name);
        let found = match member {
            Some((depth, _)) if depth == self.depth() => member,
            _ => {
                let named = self.names.visible.get(name).copied();
                member.into_iter().chain(named).max_by_key(|found| found.0)
            }
        };
        found.map(|(_, symbol)| symbol)
    }

    fn member_of_series(&self, name: &str) -> Option<(usize, Symbol)> {
        let digits = name.bytes().rev().take(10).take_while(u8::is_ascii_digit);
        // The prefix may itself end in a digit, so each split is tried.
        (1..=digits.count()).rev().find_map(|length| {
            let (prefix, number) = name.split_at(name.len() - length);
            let &innermost = self.series.visible.get(prefix)?;
            let index = number.parse::<u32>().ok()?;
            let outer =
                |(_, series): &AtDepth<Series>| series.hides.map(|it| self.hidden_series[it]);
            let (depth, series) = std::iter::successors(Some(innermost), outer)
                .find(|(_, series)| index < series.count)?;
            let first = Register {
                number: series.first + index * series.lanes,
                ty: series.ty,
            };
            let lanes = series.lanes;
            Some((depth, Symbol::Register { first, lanes }))
        })
    }
}
