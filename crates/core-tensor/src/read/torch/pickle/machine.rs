//! The opcodes of pickle protocols 1 to 5.

use super::stack::Stack;
use super::tree::signed_integer;
use super::{Input, Node, NodeId, Pickle};
use crate::{Error, Result};

/// Reads one pickle, and leaves `input` just after it.
pub(crate) fn load(input: &mut Input<'_>) -> Result<Pickle> {
    let mut machine = Machine {
        input,
        stack: Stack::default(),
        pickle: Pickle::default(),
    };
    loop {
        let at = machine.input.position();
        match machine.step() {
            Ok(None) => {}
            Ok(Some(root)) => {
                return Ok(Pickle {
                    root,
                    ..machine.pickle
                });
            }
            Err(error) => return Err(error.context(format_args!("byte {at} of the pickle"))),
        }
    }
}

pub(super) struct Machine<'a, 'b> {
    pub(super) input: &'a mut Input<'b>,
    stack: Stack,
    pub(super) pickle: Pickle,
}

impl Machine<'_, '_> {
    /// Runs one opcode. Returns the result at the last.
    fn step(&mut self) -> Result<Option<NodeId>> {
        self.input.charge_operations(1)?;
        let [opcode] = self.input.array()?;
        if opcode == b'.' {
            return self.stack.top().map(Some);
        }
        if !self.change_in_place(opcode)? {
            let id = match self.read_leaf(opcode)? {
                Some(node) => self.pickle.add(node),
                None => self.combine(opcode)?,
            };
            self.stack.push(id);
        }
        Ok(None)
    }

    /// The opcodes that push nothing. Returns whether this was one.
    fn change_in_place(&mut self, opcode: u8) -> Result<bool> {
        match opcode {
            0x80 => _ = self.input.array::<1>()?,  // PROTO
            0x95 => _ = self.input.array::<8>()?,  // FRAME
            b'(' => self.stack.mark(),             // MARK
            b'0' => self.stack.discard()?,         // POP
            b'1' => _ = self.stack.pop_to_mark()?, // POP_MARK
            b'q' => self
                .input
                .unsigned::<1>()
                .and_then(|slot| self.remember(slot as usize))?, // BINPUT
            b'r' => self
                .input
                .unsigned::<4>()
                .and_then(|slot| self.remember(slot as usize))?, // LONG_BINPUT
            0x94 => self.remember(self.stack.memo_len())?, // MEMOIZE
            b'a' => self.stack.pop::<1>().and_then(|item| self.append(&item))?, // APPEND
            b'e' | 0x90 => self
                .stack
                .pop_to_mark()
                .and_then(|items| self.append(&items))?, // APPENDS, ADDITEMS
            b's' => self.stack.pop::<2>().and_then(|pair| self.insert(&pair))?, // SETITEM
            b'u' => self
                .stack
                .pop_to_mark()
                .and_then(|pairs| self.insert(&pairs))?, // SETITEMS
            b'b' => self.stack.pop().and_then(|[state]| self.set_state(state))?, // BUILD
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// The opcodes whose value comes from the input alone.
    fn read_leaf(&mut self, opcode: u8) -> Result<Option<Node>> {
        let (input, pickle) = (&mut *self.input, &mut self.pickle);
        Ok(Some(match opcode {
            b'N' => Node::None,
            0x88 => Node::Bool(true),
            0x89 => Node::Bool(false),
            b'K' => Node::Int(input.unsigned::<1>()? as i64),
            b'M' => Node::Int(input.unsigned::<2>()? as i64),
            b'J' => Node::Int(i32::from_le_bytes(input.array()?).into()),
            0x8a => long(pickle, &input.counted::<1>()?),
            0x8b => long(pickle, &input.counted::<4>()?),
            b'I' | b'L' => decimal(pickle, &input.line()?)?,
            b'G' => Node::Float(f64::from_be_bytes(input.array()?)),
            0x8c => text(pickle, &input.counted::<1>()?),
            b'X' => self.read_text()?,
            0x8d => text(pickle, &input.counted::<8>()?),
            b'U' => python2_string(pickle, &input.counted::<1>()?),
            b'T' => python2_string(pickle, &input.counted::<4>()?),
            b'C' => self.read_bytes::<1>()?,
            b'B' => self.read_bytes::<4>()?,
            0x8e | 0x96 => self.read_bytes::<8>()?,
            b')' => Node::Tuple(0..0),
            b']' => Node::List(Vec::new()),
            0x8f => Node::Set(Vec::new()),
            b'}' => Node::Dict(Vec::new()),
            b'c' => Node::Global(pickle.pool_text(&format!("{}.{}", input.line()?, input.line()?))),
            _ => return Ok(None),
        }))
    }

    /// Bytes that follow their length, which has `N` bytes.
    fn read_bytes<const N: usize>(&mut self) -> Result<Node> {
        let len = self.input.unsigned::<N>()?;
        Ok(match self.input.span(len, false)? {
            Some(span) => Node::Span(Box::new(span)),
            None => Node::Bytes(self.pickle.pool_bytes(&self.input.bytes(len)?)),
        })
    }

    /// Under protocol 2, the text that follows `_codecs.encode` stands for bytes.
    fn read_text(&mut self) -> Result<Node> {
        let len = self.input.unsigned::<4>()?;
        let function = self.stack.peek().and_then(|top| self.pickle.global(top));
        if function == Some("_codecs.encode")
            && let Some(span) = self.input.span(len, true)?
        {
            return Ok(Node::Span(Box::new(span)));
        }
        Ok(text(&mut self.pickle, &self.input.bytes(len)?))
    }

    /// The opcodes whose value comes from the stack or the memo.
    fn combine(&mut self, opcode: u8) -> Result<NodeId> {
        let (stack, pickle) = (&mut self.stack, &mut self.pickle);
        match opcode {
            b'2' => stack.top(),                                        // DUP
            b'h' => stack.recall(self.input.unsigned::<1>()? as usize), // BINGET
            b'j' => stack.recall(self.input.unsigned::<4>()? as usize), // LONG_BINGET
            0x85 => Ok(pickle.add_tuple(&stack.pop::<1>()?)),
            0x86 => Ok(pickle.add_tuple(&stack.pop::<2>()?)),
            0x87 => Ok(pickle.add_tuple(&stack.pop::<3>()?)),
            b't' => Ok(pickle.add_tuple(&stack.pop_to_mark()?)),
            0x91 => Ok(pickle.add(Node::Set(stack.pop_to_mark()?))),
            b'Q' => Ok(pickle.add(Node::PersistentId(stack.pop::<1>()?[0]))),
            // STACK_GLOBAL
            0x93 => stack
                .pop()
                .and_then(|[module, name]| self.global(module, name)),
            // REDUCE, NEWOBJ
            b'R' | 0x81 => stack
                .pop()
                .and_then(|[callable, arguments]| self.call(callable, arguments, None)),
            // NEWOBJ_EX
            0x92 => stack.pop().and_then(|[class, arguments, keywords]| {
                self.call(class, arguments, Some(keywords))
            }),
            // OBJ, for the classic classes of Python 2
            b'o' => {
                let items = stack.pop_to_mark()?;
                let (&class, arguments) = items
                    .split_first()
                    .ok_or_else(|| Error::malformed("an object has no class"))?;
                let arguments = pickle.add_tuple(arguments);
                self.call(class, arguments, None)
            }
            _ => Err(Error::malformed(format_args!(
                "{opcode:#04x} is no opcode of the pickle protocols 1 to 5"
            ))),
        }
    }

    fn remember(&mut self, slot: usize) -> Result<()> {
        let growth = self.stack.remember(slot)?;
        self.input.charge_operations(growth.saturating_sub(1))
    }

    fn append(&mut self, new: &[NodeId]) -> Result<()> {
        match self.pickle.node_mut(self.stack.top()?) {
            Node::List(items) | Node::Set(items) => items.extend(new),
            Node::Object(object) => object.items.extend(new),
            _ => {
                return Err(Error::malformed(
                    "items are appended to something that is no list",
                ));
            }
        }
        Ok(())
    }

    fn insert(&mut self, new: &[NodeId]) -> Result<()> {
        match self.pickle.node_mut(self.stack.top()?) {
            _ if new.len() % 2 == 1 => return Err(Error::malformed("a key has no value")),
            Node::Dict(entries) => entries.extend(new),
            Node::Object(object) => object.entries.extend(new),
            _ => {
                return Err(Error::malformed(
                    "keys are set on something that is no dict",
                ));
            }
        }
        Ok(())
    }

    fn set_state(&mut self, state: NodeId) -> Result<()> {
        match self.pickle.node_mut(self.stack.top()?) {
            Node::Object(object) => object.state = Some(state),
            // The state of an `OrderedDict`, such as a state dict's `_metadata`, is no item.
            Node::Dict(_) => {}
            _ => {
                return Err(Error::malformed(
                    "a state is given to something that is no object",
                ));
            }
        }
        Ok(())
    }

    fn global(&mut self, module: NodeId, name: NodeId) -> Result<NodeId> {
        let parts = self.pickle.text(module).zip(self.pickle.text(name));
        let (module, name) =
            parts.ok_or_else(|| Error::malformed("the name of a class is no text"))?;
        self.input
            .charge_bytes((module.len() + name.len()) as u64)?;
        let range = self.pickle.pool_text(&format!("{module}.{name}"));
        Ok(self.pickle.add(Node::Global(range)))
    }
}

fn long(pickle: &mut Pickle, bytes: &[u8]) -> Node {
    match signed_integer(bytes).map(i64::try_from) {
        Some(Ok(value)) => Node::Int(value),
        _ => Node::Long(pickle.pool_bytes(bytes)),
    }
}

/// Protocol 1 writes booleans and long integers as text.
fn decimal(pickle: &mut Pickle, text: &str) -> Result<Node> {
    if let "00" | "01" = text {
        return Ok(Node::Bool(text == "01"));
    }
    let value: i128 = text.trim_end_matches('L').parse().map_err(|_| {
        Error::unsupported("an integer of protocol 1 is damaged, or has more than 128 bits")
    })?;
    Ok(long(pickle, &value.to_le_bytes()))
}

/// Python text may hold lone surrogates, which Rust's cannot.
fn text(pickle: &mut Pickle, bytes: &[u8]) -> Node {
    Node::Text(pickle.pool_text(&String::from_utf8_lossy(bytes)))
}

fn python2_string(pickle: &mut Pickle, bytes: &[u8]) -> Node {
    match str::from_utf8(bytes) {
        Ok(text) => Node::Text(pickle.pool_text(text)),
        Err(_) => Node::Bytes(pickle.pool_bytes(bytes)),
    }
}
