- name: the terminal is told when Claude needs input or has finished
  options: {via: terminal}
  steps:
    - event: Notification(permission_prompt)
      set: {message: "Claude needs\x07 your permission"}
      printed: Claude needs your permission
    - {event: Stop, expect: none, printed: Claude has finished}

- name: other notifications do not start it
  event: Notification(auth_success)
  fired: []
