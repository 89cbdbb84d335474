//! `GrB_Descriptor`.

use parking_lot::Mutex;
use strum::FromRepr;

use super::Field;
use crate::border::{Code, Result};

/// `GrB_Desc_Value`.
#[derive(Clone, Copy, Debug, FromRepr)]
#[repr(i32)]
pub enum Setting {
    Default = 0,
    Replace = 1,
    Complement = 2,
    Transpose = 3,
    Structure = 4,
    ComplementOfStructure = 6,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub replaces: bool,
    pub is_complement: bool,
    pub is_structural: bool,
    /// For the first operand and the second.
    pub transposes: [bool; 2],
}

#[derive(Default)]
pub struct Descriptor(Mutex<Options>);

impl Descriptor {
    /// From the end of a predefined one's name, such as `RCT1`.
    pub fn named(letters: &str) -> Self {
        Self(Mutex::new(Options {
            replaces: letters.contains('R'),
            is_complement: letters.contains('C'),
            is_structural: letters.contains('S'),
            transposes: ["T0", "T1"].map(|it| letters.contains(it)),
        }))
    }

    pub fn options(&self) -> Options {
        *self.0.lock()
    }

    pub(super) fn setting(&self, field: Field) -> Option<Setting> {
        let Options { replaces, is_complement, is_structural, transposes } = self.options();
        Some(match field {
            Field::Output if replaces => Setting::Replace,
            Field::Mask if is_complement && is_structural => Setting::ComplementOfStructure,
            Field::Mask if is_complement => Setting::Complement,
            Field::Mask if is_structural => Setting::Structure,
            Field::First if transposes[0] => Setting::Transpose,
            Field::Second if transposes[1] => Setting::Transpose,
            Field::Output | Field::Mask | Field::First | Field::Second => Setting::Default,
            _ => return None,
        })
    }

    /// A mask's settings add up.
    pub(super) fn change(&self, field: Field, setting: Setting) -> Result {
        let options = &mut *self.0.lock();
        let is_set = !matches!(setting, Setting::Default);
        match (field, setting) {
            (Field::Output, Setting::Default | Setting::Replace) => options.replaces = is_set,
            (Field::Mask, Setting::Complement) => options.is_complement = true,
            (Field::Mask, Setting::Structure) => options.is_structural = true,
            (Field::Mask, Setting::Default | Setting::ComplementOfStructure) => {
                options.is_complement = is_set;
                options.is_structural = is_set;
            }
            (Field::First, Setting::Default | Setting::Transpose) => options.transposes[0] = is_set,
            (Field::Second, Setting::Default | Setting::Transpose) => {
                options.transposes[1] = is_set;
            }
            _ => {
                let [field, setting] = [field as i32, setting as i32];
                let reason = format!("a descriptor's field {field} cannot be set to {setting}");
                return Code::InvalidValue.because(reason);
            }
        }
        Ok(())
    }
}
