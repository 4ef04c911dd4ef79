//! Issued tokens.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, SystemTime};

use crate::record::new_hex_id;

pub struct Token {
    pub user: String,
    /// Empty if the token is unscoped.
    pub project: String,
    pub application_credential: Option<String>,
    pub issued: SystemTime,
}

#[derive(Default)]
pub struct Tokens {
    by_id: HashMap<String, Token>,
    oldest_first: VecDeque<String>,
}

impl Tokens {
    pub fn issue(&mut self, token: Token, lifetime: Duration) -> String {
        while self.oldest_first.front().is_some_and(|id| self.find(id, lifetime).is_none()) {
            self.by_id.remove(&self.oldest_first.pop_front().unwrap_or_default());
        }
        let id = format!("sim-token-{}", new_hex_id());
        self.by_id.insert(id.clone(), token);
        self.oldest_first.push_back(id.clone());
        id
    }

    pub fn find(&self, id: &str, lifetime: Duration) -> Option<&Token> {
        self.by_id.get(id).filter(|token| token.issued.elapsed().unwrap_or_default() < lifetime)
    }

    pub fn revoke_all(&mut self) {
        *self = Self::default();
    }
}
