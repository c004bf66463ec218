"""The MQTT link and discovery on the LAN."""
