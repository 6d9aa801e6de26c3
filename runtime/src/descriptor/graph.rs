//! Finds the cycles among files, packages or types, in linear time and without recursion.

use alloc::{vec, vec::Vec};

/// The strongly connected components of the graph in which node `n` points to `edges[n]`. Each comes after all those
/// that it points to.
pub(crate) fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // Tarjan's algorithm. `low[n]` is the lowest height on `open`, from 1, that `n` is known to reach.
    let mut low = vec![UNSEEN; edges.len()];
    let (mut open, mut path, mut found) = (Vec::new(), Vec::new(), Vec::new());
    for root in 0..edges.len() {
        let mut entering = Some(root).filter(|&root| low[root] == UNSEEN);
        loop {
            if let Some(node) = entering.take() {
                open.push(node);
                low[node] = open.len();
                path.push((node, open.len(), 0));
            }
            let Some((node, height, next)) = path.last_mut() else { break };
            match edges[*node].get(*next) {
                Some(&target) if low[target] == UNSEEN => entering = Some(target),
                Some(&target) => {
                    low[*node] = low[*node].min(low[target]);
                    *next += 1;
                }
                None => {
                    if low[*node] == *height {
                        let component = open.split_off(*height - 1);
                        component.iter().for_each(|&member| low[member] = DONE);
                        found.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    found
}
