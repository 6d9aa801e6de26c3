use tagwire::Enumeration;

#[derive(Enumeration, Clone, Copy)]
#[enumeration(reserved(2))]
enum Status {
    Unspecified = 0,
    Implied,
    Reserved = 2,
}

fn main() {}

#[derive(tagwire::Enumeration, Clone, Copy)]
enum Unnumbered {
    First,
    Second,
    Third,
}
