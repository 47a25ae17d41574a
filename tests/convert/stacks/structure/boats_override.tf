resource "random_pet" "boat" {
  length = 2 # Longer names.
  lifecycle {
    create_before_destroy = false
  }
}
