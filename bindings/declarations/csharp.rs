//! Writes the C# declarations from what cbindgen has read for the header. csbindgen cannot read this library's
//! `Option<&T>` arguments, and its structures would need a second, friendlier copy.
//!
//! Every structure stays blittable, so that a span of them goes to the library as it is. A `bool` is therefore kept as a
//! byte and a `size_t` as a `nuint`, each behind a property.

use std::fmt::Write;

use cbindgen::Bindings;
use cbindgen::ir::{
    Documentation, Enum, Field, Function, IntKind, ItemContainer, Literal, PrimitiveType, Struct, Type,
};

/// The safe layer has types of its own for the first four. Unity has an `Event`.
const RENAMED: [(&str, &str); 5] = [
    ("Vectors", "NativeVectors"),
    ("Boxes", "NativeBoxes"),
    ("Cars", "NativeCars"),
    ("Columns", "NativeColumns"),
    ("Event", "RaceEvent"),
];

fn type_name(c_name: &str) -> &str {
    let name = c_name.trim_start_matches("Trackspace");
    RENAMED.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1)
}

fn pascal(snake: &str) -> String {
    let words = snake.split('_').filter(|word| !word.eq_ignore_ascii_case("trackspace"));
    words.map(|word| word[..1].to_uppercase() + &word[1..].to_lowercase()).collect()
}

fn number(literal: &Literal) -> String {
    match literal {
        Literal::Expr(text) => text.clone(),
        Literal::PostfixUnaryOp { op, value } => format!("{op}{}", number(value)),
        other => panic!("no C# for {other:?}"),
    }
}

fn summary(documentation: &Documentation, indent: usize) -> String {
    let text = documentation.doc_comment.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ");
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    if text.is_empty() { text } else { format!("{:indent$}/// <summary>{text}</summary>\n", "") }
}

struct Declarations<'a> {
    bindings: &'a Bindings,
    text: String,
}

impl Declarations<'_> {
    fn is_handle(&self, ty: &Type) -> bool {
        matches!(ty, Type::Path(path) if !self.bindings.items.iter().any(|item| {
            !matches!(item, ItemContainer::OpaqueItem(_)) && item.deref().export_name() == path.export_name()
        }))
    }

    fn spelling(&self, ty: &Type) -> String {
        match ty {
            Type::Ptr { ty, .. } if self.is_handle(ty) => "void*".into(),
            Type::Ptr { ty, .. } => self.spelling(ty) + "*",
            Type::Path(path) => type_name(path.export_name()).into(),
            Type::Array(item, length) => pascal(&self.spelling(item)) + length.as_str(),
            Type::Primitive(PrimitiveType::Bool | PrimitiveType::Char) => "byte".into(),
            Type::Primitive(PrimitiveType::Integer { signed, kind, .. }) => match (kind, signed) {
                (IntKind::B8, false) => "byte",
                (IntKind::B16, false) => "ushort",
                (IntKind::B32, false) => "uint",
                (IntKind::B32, true) => "int",
                (IntKind::B64, false) => "ulong",
                (IntKind::Size, false) => "nuint",
                _ => panic!("no C# for {ty:?}"),
            }
            .into(),
            Type::Primitive(plain) => plain.to_repr_c(&self.bindings.config).into(),
            Type::FuncPtr { .. } => panic!("no C# for {ty:?}"),
        }
    }

    fn enumeration(&mut self, item: &Enum) -> std::fmt::Result {
        let name = type_name(&item.export_name);
        writeln!(self.text, "{}    public enum {name} : uint\n    {{", summary(&item.documentation, 4))?;
        // Each constant begins with its enumeration's name.
        let name_length = item.export_name.len() - "Trackspace".len();
        for variant in &item.variants {
            let value = number(variant.discriminant.as_ref().expect("every constant has its number"));
            writeln!(
                self.text,
                "{}        {} = {value},",
                summary(&variant.documentation, 8),
                &pascal(&variant.export_name)[name_length..]
            )?;
        }
        writeln!(self.text, "    }}\n")
    }

    fn field(&mut self, field: &Field) -> std::fmt::Result {
        let (name, docs) = (pascal(&field.name), summary(&field.documentation, 8));
        // A choice is a plain number in C, and its comment begins by naming its enumeration.
        let first_line = field.documentation.doc_comment.first();
        let choice = first_line.and_then(|line| line.trim().strip_prefix("A `Trackspace")?.split('`').next());
        let property = |kept, shown, get: &str, set: &str| {
            format!(
                "        {kept} _{name};\n{docs}        public {shown} {name} {{ readonly get => {get}; set => _{name} = {set}; }}"
            )
        };
        let declaration = match (self.spelling(&field.ty).as_str(), choice) {
            _ if field.ty == Type::Primitive(PrimitiveType::Bool) => {
                property("byte", "bool", &format!("_{name} != 0"), "value ? (byte)1 : (byte)0")
            }
            ("nuint", _) => property("nuint", "int", &format!("checked((int)_{name})"), "Native.Size(value)"),
            ("uint", Some(choice)) => format!("{docs}        public {choice} {name};"),
            (spelling, _) => format!("{docs}        public {spelling} {name};"),
        };
        writeln!(self.text, "{declaration}")
    }

    fn structure(&mut self, item: &Struct) -> std::fmt::Result {
        let name = type_name(&item.export_name);
        writeln!(self.text, "{}    public unsafe struct {name}\n    {{", summary(&item.documentation, 4))?;
        item.fields.iter().try_for_each(|field| self.field(field))?;
        let mut functions = self
            .bindings
            .functions
            .iter()
            .map(|function| (pascal(function.path.name()), function.args.len()));
        if item.fields[0].name == "size" && functions.any(|function| function == (name.into(), 2)) {
            let body = format!(
                "{name} options; Native.Check(Native.{name}(&options, (nuint)sizeof({name}))); return options;"
            );
            writeln!(self.text, "        public static {name} Default {{ get {{ {body} }} }}")?;
        }
        writeln!(self.text, "    }}\n")
    }

    fn function(&mut self, function: &Function) -> std::fmt::Result {
        let argument = |argument: &cbindgen::ir::FunctionArgument| {
            let name = pascal(argument.name.as_deref().unwrap_or_default());
            format!("{} {}{}", self.spelling(&argument.ty), name[..1].to_lowercase(), &name[1..])
        };
        let (symbol, arguments) =
            (function.path.name(), function.args.iter().map(argument).collect::<Vec<_>>().join(", "));
        let (docs, result) = (summary(&function.documentation, 8), self.spelling(&function.ret));
        writeln!(
            self.text,
            "\n{docs}        [DllImport(Library, EntryPoint = \"{symbol}\", CallingConvention = CallingConvention.Cdecl)]"
        )?;
        writeln!(self.text, "        public static extern {result} {}({arguments});", pascal(symbol))
    }

    fn all(&mut self) -> std::fmt::Result {
        let bindings = self.bindings;
        writeln!(
            self.text,
            "// <auto-generated>From the source of trackspace.h: see docs/csharp.md.</auto-generated>"
        )?;
        writeln!(self.text, "using System.Runtime.InteropServices;\n\nnamespace Trackspace\n{{")?;
        for item in &bindings.items {
            match item {
                ItemContainer::Enum(item) => self.enumeration(item)?,
                ItemContainer::Struct(item) => self.structure(item)?,
                _ => {}
            }
        }
        writeln!(self.text, "    public static unsafe partial class Native\n    {{")?;
        for constant in &bindings.constants {
            let (docs, ty) = (summary(&constant.documentation, 8), self.spelling(&constant.ty));
            writeln!(
                self.text,
                "{docs}        public const {ty} {} = {};",
                constant.export_name.trim_start_matches("TRACKSPACE_"),
                number(&constant.value)
            )?;
        }
        bindings.functions.iter().try_for_each(|function| self.function(function))?;
        writeln!(self.text, "    }}\n}}")
    }

    /// A C program that prints the size of each structure and the offset of each field, under their names in C#.
    fn layout_printer(&mut self) -> std::fmt::Result {
        writeln!(self.text, "#include <stdio.h>\n#include \"trackspace.h\"\nint main(void) {{")?;
        for item in &self.bindings.items {
            let ItemContainer::Struct(Struct { export_name: c_name, fields, .. }) = item else { continue };
            writeln!(self.text, "printf(\"{} %zu\", sizeof({c_name}));", type_name(c_name))?;
            for field in fields {
                writeln!(
                    self.text,
                    "printf(\" {} %zu\", offsetof({c_name}, {}));",
                    pascal(&field.name),
                    field.name
                )?;
            }
            writeln!(self.text, "puts(\"\");")?;
        }
        writeln!(self.text, "}}")
    }
}

fn written<'a>(bindings: &'a Bindings, write: fn(&mut Declarations<'a>) -> std::fmt::Result) -> String {
    let mut declarations = Declarations { bindings, text: String::new() };
    write(&mut declarations).unwrap();
    declarations.text
}

pub fn declarations(bindings: &Bindings) -> String {
    written(bindings, Declarations::all)
}

pub fn layout_printer(bindings: &Bindings) -> String {
    written(bindings, Declarations::layout_printer)
}
