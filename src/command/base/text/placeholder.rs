//! Detects pointer files and encrypted files, whose real content must be fetched or decrypted.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaceholderFile {
    LfsPointer,
    AnnexPointer,
    GitCrypt,
    /// Holds the name of the tool.
    Encrypted(&'static str),
}

/// Each prefix is distinctive enough that no puzzle input starts with it.
const SIGNATURES: &[(&[u8], PlaceholderFile)] = &[
    (b"version https://git-lfs.github.com/spec/", PlaceholderFile::LfsPointer),
    (b"/annex/objects/", PlaceholderFile::AnnexPointer),
    (b"\0GITCRYPT", PlaceholderFile::GitCrypt),
    (b"age-encryption.org/v", PlaceholderFile::Encrypted("age")),
    (b"-----BEGIN AGE ENCRYPTED FILE-----", PlaceholderFile::Encrypted("age")),
    (b"-----BEGIN PGP MESSAGE-----", PlaceholderFile::Encrypted("PGP")),
    (b"$ANSIBLE_VAULT;", PlaceholderFile::Encrypted("Ansible Vault")),
    (b"{\n\t\"data\": \"ENC[", PlaceholderFile::Encrypted("SOPS")),
    (b"Salted__", PlaceholderFile::Encrypted("OpenSSL")),
    // This is `Salted__` in Base64.
    (b"U2FsdGVkX1", PlaceholderFile::Encrypted("OpenSSL or transcrypt")),
];

impl PlaceholderFile {
    pub fn find_in(bytes: &[u8]) -> Option<Self> {
        for &(signature, placeholder) in SIGNATURES {
            if bytes.starts_with(signature) {
                return Some(placeholder);
            }
        }
        None
    }
}

impl fmt::Display for PlaceholderFile {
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

impl std::error::Error for PlaceholderFile {}
