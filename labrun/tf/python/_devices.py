"""tensorflow.python.client.device_lib, with which scripts look for a GPU."""

from typing import Any

from labrun.formats.schema import Field, message_classes

[DeviceAttributes] = message_classes(
    DeviceAttributes=[Field(1, "name", "string"), Field(2, "device_type", "string")]
)


def list_local_devices(session_config: Any = None) -> list[Any]:
    """labrun runs on the CPU, whatever the configuration."""
    return [DeviceAttributes(name="/device:CPU:0", device_type="CPU")]
