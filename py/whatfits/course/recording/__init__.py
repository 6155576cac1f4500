"""A real model's answers, recorded in a lesson's folder so that its page needs no model."""
