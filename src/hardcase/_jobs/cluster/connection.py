"""Reaching a Dask scheduler."""

from __future__ import annotations

import contextlib
import logging
import ssl
from collections.abc import Iterator

import dask.config
from distributed import Client, Security
from distributed.comm.addressing import get_address_host_port

from hardcase._errors import JudgeError, UsageError
from hardcase._jobs.cluster import ClusterAddress

_CONNECT_TIMEOUT = "10s"
_DASK_DEFAULT_TIMEOUT = "30s"


@contextlib.contextmanager
def connect(cluster: ClusterAddress) -> Iterator[Client]:
    # Dask logs a traceback for each lost connection; the batch reports them in its own words.
    for name in ("distributed", "distributed.client", "tornado", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    address, security = cluster.scheduler, _security(cluster)
    if security and "://" not in address:
        address = f"tls://{address}"
    _check_address(address, security or Security())
    timeout = dask.config.get("distributed.comm.timeouts.connect")
    try:
        client = Client(
            address,
            security=security,
            timeout=_CONNECT_TIMEOUT if timeout == _DASK_DEFAULT_TIMEOUT else timeout,
            set_as_default=False,
            name="hardcase",
        )
    except ssl.SSLError as error:
        raise UsageError(f"cannot use the TLS files: {error.reason or error}") from error
    except OSError as error:
        cause = str(error.__cause__ or "") or str(error) or "it does not answer"
        raise UsageError(f"cannot reach the Dask scheduler at {address}: {cause}") from error
    except (ValueError, TypeError, RuntimeError) as error:
        raise UsageError(f"cannot use the scheduler address {address}: {error}") from error
    try:
        yield client
    except OSError as error:
        raise JudgeError(
            f"lost the Dask scheduler at {address} ({error}); the same command goes on from here"
        ) from error
    finally:
        with contextlib.suppress(OSError):
            client.close(timeout=2)


def _check_address(address: str, security: Security) -> None:
    """A client that fails on one of these goes on to hang as it closes."""
    try:
        get_address_host_port(address, strict=False)
    except (ValueError, NotImplementedError) as error:
        reason = str(error) or "it has no host and port"
        raise UsageError(f"cannot use the scheduler address {address!r}: {reason}") from error
    is_encrypted = address.startswith(("tls://", "wss://"))
    if is_encrypted and not security.get_tls_config_for_role("client")["ca_file"]:
        raise UsageError(f"{address} needs --tls-ca-file, --tls-cert and --tls-key")
    if security.require_encryption and not is_encrypted:
        raise UsageError(f"with TLS, the scheduler's address starts with tls://, unlike {address}")


def _security(tls: ClusterAddress) -> Security | None:
    if not (tls.ca_file or tls.cert or tls.key):
        return None
    if tls.ca_file is None or tls.cert is None:
        raise UsageError("TLS needs both --tls-ca-file and --tls-cert")
    return Security(
        tls_ca_file=str(tls.ca_file),
        tls_client_cert=str(tls.cert),
        tls_client_key=str(tls.key) if tls.key else None,
        require_encryption=True,
    )
