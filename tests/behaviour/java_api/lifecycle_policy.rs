//! Java's `LifecyclePolicy.Builder`.

use tagwire::reflect::prelude::*;
use tagwire::{Message, Open};
use tagwire_messages::google::cloud::batch::v1alpha::lifecycle_policy::{Action, ActionCondition};
use tagwire_messages::google::cloud::batch::v1alpha::{LifecyclePolicy, LifecyclePolicyBuilder};

use crate::support::hex;

fn condition(exit_codes: &[i32]) -> ActionCondition {
    ActionCondition { exit_codes: exit_codes.to_vec(), ..Default::default() }
}

fn sample() -> LifecyclePolicy {
    LifecyclePolicy::builder().set_action(Action::RetryTask).set_action_condition(condition(&[1, -1])).build()
}

message_methods!(LifecyclePolicy, LifecyclePolicyBuilder, "policy");
builder_methods!(LifecyclePolicy, "google.cloud.batch.v1alpha.LifecyclePolicy", "policy");

#[test]
fn the_action() {
    let builder = LifecyclePolicy::builder().set_action(Action::FailTask); // setAction
    assert_eq!(builder.action.known(), Some(Action::FailTask)); // getAction
    assert_eq!(builder.action.number(), 2); // getActionValue

    let builder = builder.set_action(Open::from_number(9)); // setActionValue
    assert_eq!(builder.action.known(), None); // UNRECOGNIZED
    assert_eq!(builder.encode_to_vec(), hex("0809"));
    assert_eq!(builder.clear_action().action, Action::Unspecified); // clearAction
}

#[test]
fn the_action_condition() {
    let builder = LifecyclePolicy::builder();
    assert!(!builder.has_action_condition()); // hasActionCondition
    assert_eq!(builder.action_condition(), &condition(&[])); // getActionCondition, getActionConditionOrBuilder

    let mut builder = builder
        .set_action_condition(condition(&[9])) // setActionCondition(ActionCondition)
        .set_action_condition(ActionCondition::builder().add_exit_codes(1)) // setActionCondition(Builder)
        .merge_action_condition(&condition(&[2])); // mergeActionCondition
    builder.action_condition_mut().exit_codes.push(3); // getActionConditionBuilder
    assert!(builder.has_action_condition());
    assert_eq!(builder.action_condition(), &condition(&[1, 2, 3]));
    assert!(!builder.clear_action_condition().has_action_condition()); // clearActionCondition
}

/// setField, and addRepeatedField and setRepeatedField on the builder of a field
#[test]
fn a_policy_is_built_by_reflection() -> Result<(), ReflectError> {
    let mut builder = LifecyclePolicy::builder();
    builder.set_field("action", Value::from_enum(Action::RetryTask))?;
    builder.edit_field("action_condition", |condition| {
        condition.add_repeated_field("exit_codes", 0)?;
        condition.add_repeated_field("exit_codes", -1)?;
        condition.set_repeated_field("exit_codes", 0, 1)
    })?;
    assert_eq!(builder.build(), sample());
    Ok(())
}
