//! The cars that the next tick may respawn.

use trackspace_core::internal::make_room;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub row: u32,
    /// It has left the road for good, or the caller asked. Else its bot is stuck, which does not count if the caller drives.
    pub is_lost: bool,
}

/// At most one per car, in the order in which they were made. That decides who retires first.
#[derive(Clone, Debug, Default)]
pub struct Requests {
    /// It may also hold requests that have been replaced or cancelled.
    list: Vec<Request>,
    /// For each row, where its request is in the list.
    indices: Vec<u32>,
}

impl Requests {
    pub fn resize(&mut self, rows: usize) {
        self.indices.resize(rows, NONE);
        make_room(&mut self.list, rows);
    }

    pub fn iter(&self) -> impl Iterator<Item = Request> {
        let holds =
            |&(request, index): &(&Request, u32)| self.indices.get(request.row as usize) == Some(&index);
        self.list.iter().zip(0..).filter(holds).map(|(&request, _)| request)
    }

    /// It replaces the car's earlier one.
    pub fn push(&mut self, request: Request) {
        // A caller that asks again and again between two ticks must not fill the memory.
        if self.list.len() > 2 * self.indices.len() {
            self.list = self.iter().collect();
            self.list.iter().zip(0..).for_each(|(request, index)| self.indices[request.row as usize] = index);
        }
        self.indices[request.row as usize] = self.list.len() as u32;
        self.list.push(request);
    }

    pub fn cancel(&mut self, row: usize) {
        self.indices[row] = NONE;
    }

    pub fn clear(&mut self) {
        for request in self.list.drain(..) {
            self.indices.get_mut(request.row as usize).into_iter().for_each(|index| *index = NONE);
        }
    }
}
