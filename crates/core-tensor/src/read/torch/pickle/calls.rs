//! What a call in a pickle stands for. Those that make plain data give that data; any other
//! becomes an opaque object.

use super::machine::Machine;
use super::{Node, NodeId, Object};
use crate::read::torch::numpy;
use crate::{Error, Result, Scalar};

impl Machine<'_, '_> {
    pub(super) fn call(
        &mut self,
        callable: NodeId,
        arguments: NodeId,
        keywords: Option<NodeId>,
    ) -> Result<NodeId> {
        // An object takes several times the memory of any other node.
        self.input.charge_operations(3)?;
        if let Some(name) = self.pickle.global(callable)
            && let Some(passed) = self.pickle.sequence(arguments)
        {
            match (name, passed) {
                ("copy_reg._reconstructor", &[class, _base, contents]) => {
                    return self.reconstruct(class, contents);
                }
                // TorchScript passes lists and dicts through functions that only note their type.
                (_, &[value, ..]) if is_type_tag(name) => return Ok(value),
                // A span is bytes already.
                ("_codecs.encode", &[text, codec])
                    if self.pickle.span(text).is_some()
                        && self.pickle.text(codec) == Some("latin1") =>
                {
                    return Ok(text);
                }
                ("builtins.bytearray" | "__builtin__.bytearray", &[bytes])
                    if self.pickle.span(bytes).is_some() =>
                {
                    return Ok(bytes);
                }
                // The array's elements follow in the midst of the opcodes.
                ("joblib.numpy_pickle.NumpyArrayWrapper", _) => {
                    return Err(Error::unsupported(
                        "this is a file of joblib, which is not supported; write it with pickle.dump",
                    ));
                }
                _ => {}
            }
        }
        let node = self.plain_data(callable, arguments)?.unwrap_or_else(|| {
            Node::Object(Box::new(Object {
                callable,
                arguments,
                keywords,
                state: None,
                items: Vec::new(),
                entries: Vec::new(),
            }))
        });
        Ok(self.pickle.add(node))
    }

    /// How protocol 1 makes an object: from its class, and its value as a dict, list or tuple.
    fn reconstruct(&mut self, class: NodeId, contents: NodeId) -> Result<NodeId> {
        let mut object = Object {
            callable: class,
            arguments: self.pickle.add_tuple(&[]),
            keywords: None,
            state: None,
            items: Vec::new(),
            entries: Vec::new(),
        };
        match self.pickle.node(contents) {
            Node::None => {}
            Node::Tuple(_) => object.arguments = contents,
            Node::List(items) => object.items = items.clone(),
            Node::Dict(entries) => object.entries = entries.clone(),
            _ => object.arguments = self.pickle.add_tuple(&[contents]),
        }
        let copied = object.items.len() + object.entries.len();
        self.input.charge_operations(copied)?;
        Ok(self.pickle.add(Node::Object(Box::new(object))))
    }

    fn plain_data(&mut self, callable: NodeId, arguments: NodeId) -> Result<Option<Node>> {
        let Some((name, arguments)) = self
            .pickle
            .global(callable)
            .zip(self.pickle.sequence(arguments))
        else {
            return Ok(None);
        };
        let builtin = name
            .strip_prefix("builtins.")
            .or_else(|| name.strip_prefix("__builtin__."));
        match (builtin.unwrap_or(name), arguments) {
            ("collections.OrderedDict", []) | ("collections.defaultdict", _) => {
                Ok(Some(Node::Dict(Vec::new())))
            }
            ("collections.OrderedDict", &[pairs]) => self.dict_of_pairs(pairs),
            ("torch.Size" | "bytearray", &[value]) => Ok(match self.pickle.node(value) {
                Node::Tuple(items) => Some(Node::Tuple(items.clone())),
                Node::Bytes(bytes) => Some(Node::Bytes(bytes.clone())),
                _ => None,
            }),
            ("set" | "frozenset", &[items]) => Ok(self.copy_of_items(items)?.map(Node::Set)),
            ("bytes" | "bytearray", []) => Ok(Some(Node::Bytes(0..0))),
            ("_codecs.encode", &[text, codec]) if self.pickle.text(codec) == Some("latin1") => {
                self.latin1(text)
            }
            (_, &[dtype, bytes]) if numpy::function(name) == Some("scalar") => {
                self.numpy_scalar(dtype, bytes)
            }
            _ => Ok(None),
        }
    }

    /// One list may be passed any number of times, so copies are paid for.
    fn copy_of_items(&mut self, id: NodeId) -> Result<Option<Vec<NodeId>>> {
        let items = self.pickle.sequence(id);
        self.input.charge_operations(items.map_or(0, <[_]>::len))?;
        Ok(items.map(<[_]>::to_vec))
    }

    fn dict_of_pairs(&mut self, pairs: NodeId) -> Result<Option<Node>> {
        let pairs = self.copy_of_items(pairs)?;
        let as_pair = |id| <[NodeId; 2]>::try_from(self.pickle.sequence(id)?).ok();
        let entries =
            pairs.and_then(|pairs| pairs.into_iter().map(as_pair).collect::<Option<Vec<_>>>());
        Ok(entries.map(|entries| Node::Dict(entries.into_flattened())))
    }

    fn latin1(&mut self, text: NodeId) -> Result<Option<Node>> {
        let Some(text) = self.pickle.text(text) else {
            return Ok(None);
        };
        self.input.charge_bytes(text.len() as u64)?;
        let bytes: Option<Vec<u8>> = text
            .chars()
            .map(|character| character.try_into().ok())
            .collect();
        Ok(bytes.map(|bytes| Node::Bytes(self.pickle.pool_bytes(&bytes))))
    }

    fn numpy_scalar(&mut self, dtype: NodeId, bytes: NodeId) -> Result<Option<Node>> {
        self.input
            .charge_bytes(self.pickle.bytes(bytes).map_or(0, <[_]>::len) as u64)?;
        Ok(match numpy::scalar(&self.pickle, dtype, bytes) {
            Some(Scalar::Bool(value)) => Some(Node::Bool(value)),
            Some(Scalar::Int(value)) => Some(Node::Int(value)),
            Some(Scalar::UInt(value)) => Some(Node::Long(
                self.pickle.pool_bytes(&i128::from(value).to_le_bytes()),
            )),
            Some(Scalar::Float(value)) => Some(Node::Float(value)),
            Some(Scalar::Text(text)) => Some(Node::Text(self.pickle.pool_text(&text))),
            Some(Scalar::Complex(..)) | None => None,
        })
    }
}

fn is_type_tag(function: &str) -> bool {
    let name = function
        .strip_prefix("torch.jit._pickle.")
        .unwrap_or_default();
    name == "restore_type_tag" || name.starts_with("build_") && name.ends_with("list")
}
