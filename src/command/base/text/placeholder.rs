//! Detects pointer files and encrypted files, whose real content must be fetched or decrypted.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandIn {
    LfsPointer,
    AnnexPointer,
    GitCrypt,
    /// Holds the name of the tool.
    Encrypted(&'static str),
}

/// Each prefix is distinctive enough that no puzzle input starts with it.
const SIGNATURES: &[(&[u8], StandIn)] = &[
    (b"version https://git-lfs.github.com/spec/", StandIn::LfsPointer),
    (b"/annex/objects/", StandIn::AnnexPointer),
    (b"\0GITCRYPT", StandIn::GitCrypt),
    (b"age-encryption.org/v", StandIn::Encrypted("age")),
    (b"-----BEGIN AGE ENCRYPTED FILE-----", StandIn::Encrypted("age")),
    (b"-----BEGIN PGP MESSAGE-----", StandIn::Encrypted("PGP")),
    (b"$ANSIBLE_VAULT;", StandIn::Encrypted("Ansible Vault")),
    (b"{\n\t\"data\": \"ENC[", StandIn::Encrypted("SOPS")),
    (b"Salted__", StandIn::Encrypted("OpenSSL")),
    // This is `Salted__` in Base64.
    (b"U2FsdGVkX1", StandIn::Encrypted("OpenSSL or transcrypt")),
];

impl StandIn {
    pub fn find_in(bytes: &[u8]) -> Option<Self> {
        for &(signature, placeholder) in SIGNATURES {
            if bytes.starts_with(signature) {
                return Some(placeholder);
            }
        }
        None
    }
}

impl fmt::Display for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::LfsPointer => f.write_str("it is only a Git LFS pointer; run `git lfs pull`"),
            Self::AnnexPointer => {
                f.write_str("it is only a git-annex pointer; run `git annex get`")
            }
            Self::GitCrypt => f.write_str("it is encrypted with git-crypt; run `git-crypt unlock`"),
            Self::Encrypted(tool) => write!(f, "it is encrypted with {tool}; decrypt it first"),
        }
    }
}

impl std::error::Error for StandIn {}
