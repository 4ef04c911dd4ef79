//! MD5 (RFC 1321), for a key's fingerprint and an image's checksum. Nothing rests on its strength.

use std::sync::LazyLock;

const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];
static SINES: LazyLock<[u32; 64]> =
    LazyLock::new(|| std::array::from_fn(|step| (((step + 1) as f64).sin().abs() * 4_294_967_296.0) as u32));

pub struct Md5 {
    state: [u32; 4],
    /// What does not yet fill a block.
    rest: Vec<u8>,
    length: u64,
}

impl Default for Md5 {
    fn default() -> Self {
        Self { state: [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476], rest: Vec::new(), length: 0 }
    }
}

impl Md5 {
    pub fn update(&mut self, data: &[u8]) {
        self.length = self.length.wrapping_add(data.len() as u64);
        self.rest.extend_from_slice(data);
        let (blocks, rest) = self.rest.as_chunks::<64>();
        self.state = blocks.iter().fold(self.state, absorb);
        self.rest.drain(..self.rest.len() - rest.len());
    }

    /// The digest's bytes in hexadecimal, joined by `separator`.
    pub fn hex(mut self, separator: &str) -> String {
        let mut padding = vec![0x80];
        padding.resize((self.rest.len() + 9).next_multiple_of(64) - 8 - self.rest.len(), 0);
        padding.extend(self.length.wrapping_mul(8).to_le_bytes());
        self.update(&padding);
        let bytes = self.state.into_iter().flat_map(u32::to_le_bytes);
        bytes.map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(separator)
    }
}

pub fn hex(data: &[u8], separator: &str) -> String {
    let mut digest = Md5::default();
    digest.update(data);
    digest.hex(separator)
}

fn absorb(state: [u32; 4], block: &[u8; 64]) -> [u32; 4] {
    let words = block.as_chunks::<4>().0;
    let [mut a, mut b, mut c, mut d] = state;
    for (step, &sine) in SINES.iter().enumerate() {
        let (mixed, word) = match step / 16 {
            0 => ((b & c) | (!b & d), step),
            1 => ((d & b) | (!d & c), 5 * step + 1),
            2 => (b ^ c ^ d, 3 * step + 5),
            _ => (c ^ (b | !d), 7 * step),
        };
        let word = u32::from_le_bytes(words[word % 16]);
        let sum = a.wrapping_add(mixed).wrapping_add(sine).wrapping_add(word);
        (a, b, c, d) = (d, b.wrapping_add(sum.rotate_left(SHIFTS[step / 16][step % 4])), b, c);
    }
    std::array::from_fn(|index| state[index].wrapping_add([a, b, c, d][index]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn digests_match_the_standard() {
        assert_eq!(super::hex(b"", ""), "d41d8cd98f00b204e9800998ecf8427e");
        assert_eq!(super::hex(&b"1234567890".repeat(8), ""), "57edf4a22be3c955ac49da2e2107b67a");
    }

    #[test]
    fn the_digest_does_not_depend_on_how_the_data_is_cut() {
        let data = b"1234567890".repeat(30);
        for size in [1, 55, 56, 64, 65] {
            let mut digest = super::Md5::default();
            data.chunks(size).for_each(|chunk| digest.update(chunk));
            assert_eq!(digest.hex(""), super::hex(&data, ""));
        }
    }
}
