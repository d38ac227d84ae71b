"""API keys. A key has 256 random bits, so a plain hash of it is safe to store and quick to check."""

import hmac
import re
import secrets
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from sqlalchemy import bindparam, func, select

from file_search import FileSearchError
from file_search_api.store import Store, schema
from file_search_api.store.schema import keys

_KEY = re.compile(r"(fs_[0-9a-f]{12})_[0-9a-f]{64}")
_LIVE_KEY = select(keys.c.account, keys.c.sha256).where(
    keys.c.id == bindparam("id"), keys.c.revoked_at.is_(None)
)


def check_account(account: str) -> str:
    if not 0 < len(account) <= 200 or not account.isprintable() or account != account.strip():
        raise FileSearchError(
            "invalid_account", "An account's name is 1 to 200 printable characters, with no space around."
        )
    return account


def create_key(store: Store, account: str) -> str:
    """A new key, which cannot be shown again. Its id is the part before its last underscore."""
    key_id = f"fs_{secrets.token_hex(6)}"
    key = f"{key_id}_{secrets.token_hex(32)}"
    with store.write(check_account(account)) as session:
        session.execute(
            keys.insert().values(id=key_id, account=account, sha256=_hash(key), created_at=schema.now())
        )
    return key


def account_of(store: Store, key: str) -> str | None:
    """None for a key that is unknown or revoked."""
    if not (parts := _KEY.fullmatch(key)):
        return None
    with store.database.read() as connection:
        row = connection.execute(_LIVE_KEY, {"id": parts[1]}).first()
    return row.account if row and hmac.compare_digest(row.sha256, _hash(key)) else None


def any_key(store: Store) -> bool:
    """Revoked keys count: revoking the last one must not open the server."""
    with store.database.read() as connection:
        return connection.execute(select(keys.c.id).limit(1)).first() is not None


def list_keys(store: Store) -> Sequence[Any]:
    with store.database.read() as connection:
        return connection.execute(select(keys).order_by(keys.c.account, keys.c.created_at)).all()


def revoke_key(store: Store, key_or_id: str) -> None:
    key_id = parts[1] if (parts := _KEY.fullmatch(key_or_id)) else key_or_id
    revoked = keys.update().values(revoked_at=func.coalesce(keys.c.revoked_at, schema.now()))
    with store.database.transaction() as connection:
        if not connection.execute(revoked.where(keys.c.id == key_id)).rowcount:
            raise FileSearchError("not_found", "No key has that id. `file-search keys list` shows the ids.")


def _hash(key: str) -> str:
    return sha256(key.encode()).hexdigest()
