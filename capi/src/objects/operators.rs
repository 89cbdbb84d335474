//! `GrB_UnaryOp`, `GrB_BinaryOp`, `GrB_Monoid` and `GrB_Semiring`.

use std::sync::Arc;

use warpblas::untyped::{self, AnyValue, Function, FunctionDescription, MonoidDescription};

use super::user_function::on_copies;
use super::{BinaryFunction, BuiltIn, Domain, Handle, UnaryFunction};
use crate::border::{Code, Failure, Given, Result};

/// A description as the library borrows it.
///
/// # Safety
/// What is made from it must be used only while the description lives.
unsafe fn lent<T>(description: &Arc<T>) -> &'static T {
    // SAFETY: the caller's promise.
    unsafe { &*Arc::as_ptr(description) }
}

/// A function of one value or two.
pub struct Operator {
    /// To be used only while this lives.
    pub function: Function,
    pub operands: Vec<Handle<Domain>>,
    pub output: Handle<Domain>,
    _description: Option<Arc<FunctionDescription>>,
}

impl Operator {
    pub fn unary<T: BuiltIn>(name: &str) -> Self {
        let function = Function::unary(name, T::TYPE).expect("the table is right");
        Self { function, operands: vec![T::handle()], output: T::handle(), _description: None }
    }

    pub fn binary<T: BuiltIn>(name: &str) -> Self {
        let function = Function::binary(name, T::TYPE).expect("the table is right");
        let output = if function.output() == Some(T::TYPE) { T::handle() } else { bool::handle() };
        Self { function, operands: vec![T::handle(); 2], output, _description: None }
    }

    /// # Safety
    /// The function must take and give these domains, on any thread, for as long as this lives.
    pub unsafe fn users_unary(code: UnaryFunction, [output, operand]: [Handle<Domain>; 2]) -> Self {
        let call = move |x: &[u8], z: &mut [u8]| {
            // SAFETY: the caller's promise.
            on_copies(z, [x], |z, [x]| unsafe { code(z, x) });
        };
        let description = FunctionDescription::unary(operand.any_type, output.any_type, call);
        Self::described(description, vec![operand], output)
    }

    /// # Safety
    /// As for [`Self::users_unary`].
    pub unsafe fn users_binary(code: BinaryFunction, [output, x, y]: [Handle<Domain>; 3]) -> Self {
        let call = move |x: &[u8], y: &[u8], z: &mut [u8]| {
            // SAFETY: the caller's promise.
            on_copies(z, [x, y], |z, [x, y]| unsafe { code(z, x, y) });
        };
        let operands = [x.any_type, y.any_type];
        let description = FunctionDescription::binary(operands, output.any_type, call);
        Self::described(description, vec![x, y], output)
    }

    fn described(
        description: FunctionDescription,
        operands: Vec<Handle<Domain>>,
        output: Handle<Domain>,
    ) -> Self {
        let description = Arc::new(description);
        // SAFETY: the function stays beside its description.
        let function = Function::described(unsafe { lent(&description) });
        Self { function, operands, output, _description: Some(description) }
    }

    /// Fails unless operands of these domains convert to its own.
    pub fn check_takes(&self, given: &[&Handle<Domain>]) -> Result {
        let mut pairs = given.iter().zip(&self.operands);
        pairs.try_for_each(|(given, own)| given.check_converts("an operand", own))
    }

    /// Fails unless it has only one domain.
    pub fn check_is_closed(&self) -> Result {
        self.operands.iter().try_for_each(|it| it.check_is("the operator's operand", &self.output))
    }
}

pub struct Monoid {
    /// To be used only while this lives.
    pub monoid: untyped::Monoid,
    pub operator: Handle<Operator>,
    /// A user's, which may not be that of the built-in monoid with the same operator.
    pub identity: Option<AnyValue>,
    _description: Option<Arc<MonoidDescription>>,
}

impl Monoid {
    pub fn built_in(operator: Handle<Operator>) -> Self {
        let monoid = untyped::Monoid::of(operator.function).expect("the table is right");
        Self { monoid, operator, identity: None, _description: None }
    }

    /// It runs on the GPU if the operator is that of a built-in monoid.
    pub fn new(operator: Handle<Operator>, identity: &Given) -> Result<Self> {
        operator.check_is_closed()?;
        identity.domain_for(&operator.output)?.check_is("the identity", &operator.output)?;
        let identity = identity.cast_to(&operator.output)?;
        if untyped::Monoid::of(operator.function).is_some() {
            return Ok(Self { identity: Some(identity), ..Self::built_in(operator) });
        }
        let description = Arc::new(MonoidDescription::of(operator.function, identity)?);
        // SAFETY: the monoid stays beside its description, and beside the operator that that calls.
        let monoid = untyped::Monoid::described(unsafe { lent(&description) });
        Ok(Self { monoid, operator, identity: None, _description: Some(description) })
    }
}

pub struct Semiring {
    /// To be used only while this lives.
    pub semiring: untyped::Semiring,
    addition: Handle<Monoid>,
    multiplication: Handle<Operator>,
}

impl Semiring {
    pub fn new(addition: Handle<Monoid>, multiplication: Handle<Operator>) -> Result<Self> {
        multiplication.output.check_is("a product", &addition.operator.output)?;
        let semiring = untyped::Semiring::of(addition.monoid, multiplication.function)
            .map_err(|error| Failure::with_invalid_as(error, Code::DomainMismatch))?;
        Ok(Self { semiring, addition, multiplication })
    }
}

/// What can stand for a function of two values.
pub trait Combines {
    /// The one for a union.
    fn addition(&self) -> &Operator;

    /// The one for an intersection or a product.
    fn multiplication(&self) -> &Operator {
        self.addition()
    }
}

impl Combines for Operator {
    fn addition(&self) -> &Operator {
        self
    }
}

impl Combines for Monoid {
    fn addition(&self) -> &Operator {
        &self.operator
    }
}

impl Combines for Semiring {
    fn addition(&self) -> &Operator {
        &self.addition.operator
    }

    fn multiplication(&self) -> &Operator {
        &self.multiplication
    }
}
