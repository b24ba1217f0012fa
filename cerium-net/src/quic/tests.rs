//! The transport against ends that are not ours, all on loopback.

use std::net::UdpSocket;
use std::time::Duration;

use quinn::{Connection, Endpoint};
use tokio::time::sleep;

use super::driver::reason_of;
use super::*;
use crate::limits::{HANDSHAKES_PER_ADDRESS, QUEUE_BYTES};

fn listen(code: &Code) -> Quic {
    Quic::listen(([127, 0, 0, 1], 0).into(), code).unwrap()
}

fn bare(alpn: &[u8]) -> (Endpoint, PeerId) {
    tls::endpoint(UdpSocket::bind("127.0.0.1:0").unwrap(), alpn).unwrap()
}

async fn connect(to: &Quic) -> Connection {
    bare(tls::ALPN).0.connect(to.address(), tls::SERVER_NAME).unwrap().await.unwrap()
}

async fn next(quic: &mut Quic) -> Vec<Arrival> {
    let mut arrivals = Vec::new();
    for _ in 0..6000 {
        quic.flush();
        quic.receive(&mut arrivals);
        if !arrivals.is_empty() {
            return arrivals;
        }
        sleep(Duration::from_millis(5)).await;
    }
    panic!("nothing arrived");
}

/// Our transport, and a bare connection to it that has proved the code.
async fn linked() -> (Quic, Link, Connection) {
    let code = Code::random();
    let mut quic = listen(&code);
    let (endpoint, id) = bare(tls::ALPN);
    let connection = endpoint.connect(quic.address(), tls::SERVER_NAME).unwrap().await.unwrap();
    code.prove(&connection).await.unwrap();
    let [Arrival::Up { link, peer, .. }] = next(&mut quic).await[..] else { panic!("no link") };
    assert_eq!((peer, tls::peer_of(&connection)), (id, Some(quic.id())));
    (quic, link, connection)
}

#[tokio::test]
async fn a_go_between_cannot_pass_on_the_proof() {
    let code = Code::random();
    let (mut host, mut joiner, (relay, _)) = (listen(&code), listen(&code), bare(tls::ALPN));
    joiner.dial(relay.local_addr().unwrap());
    joiner.flush();
    let (front, back) = (relay.accept().await.unwrap().await.unwrap(), connect(&host).await);
    let ((mut to_joiner, mut from_joiner), (mut to_host, mut from_host)) =
        (front.accept_bi().await.unwrap(), back.open_bi().await.unwrap());
    let (mut message, mut proof) = ([0; 33], [0; 32]);
    from_joiner.read_exact(&mut message).await.unwrap();
    to_host.write_all(&message).await.unwrap();
    from_host.read_exact(&mut message).await.unwrap();
    to_joiner.write_all(&message).await.unwrap();
    from_joiner.read_exact(&mut proof).await.unwrap();
    to_host.write_all(&proof).await.unwrap();
    assert_eq!(reason_of(back.closed().await), Reason::WrongCode);

    // Nor does the joiner take its own proof for an answer.
    to_joiner.write_all(&proof).await.unwrap();
    assert!(matches!(next(&mut joiner).await[..], [Arrival::Failed { reason: Reason::WrongCode, .. }]));
    let mut arrivals = Vec::new();
    host.receive(&mut arrivals);
    assert_eq!(arrivals, []);
}

#[tokio::test]
async fn one_address_has_few_handshakes_at_once() {
    let quic = listen(&Code::random());
    let endpoint = bare(tls::ALPN).0;
    let dials = Vec::from_iter((0..40).map(|_| endpoint.connect(quic.address(), tls::SERVER_NAME).unwrap()));
    let mut accepted = Vec::new();
    for dial in dials {
        accepted.extend(dial.await);
    }
    // Those beyond the first half had to prove their address first.
    let allowed = HANDSHAKES_PER_ADDRESS / 2 + 1..=HANDSHAKES_PER_ADDRESS;
    assert!(allowed.contains(&accepted.len()), "{}", accepted.len());
}

#[tokio::test]
async fn another_protocol_is_told_apart() {
    let (mut quic, (other, _)) = (listen(&Code::random()), bare(b"cerium-net/2"));
    let address = other.local_addr().unwrap();
    quic.dial(address);
    quic.flush();
    assert!(other.accept().await.unwrap().await.is_err());
    assert_eq!(next(&mut quic).await, [Arrival::Failed { address, reason: Reason::WrongProtocol }]);
}

#[tokio::test]
async fn a_message_of_300_kb_arrives_and_one_over_the_limit_ends_the_link() {
    let (mut quic, link, connection) = linked().await;
    let (mut stream, bytes) = (connection.open_uni().await.unwrap(), vec![7; 300_000]);
    stream.write_all(&[&300_000u32.to_be_bytes()[..], &bytes].concat()).await.unwrap();
    assert_eq!(next(&mut quic).await, [Arrival::Message { link, bytes }]);
    stream.write_all(&u32::MAX.to_be_bytes()).await.unwrap();
    assert_eq!(next(&mut quic).await, [Arrival::Down { link, reason: Reason::Malformed }]);
    assert_eq!(reason_of(connection.closed().await), Reason::Malformed);
}

#[tokio::test]
async fn a_peer_that_does_not_read_is_cut_off_before_its_queue_grows() {
    let (mut quic, link, _connection) = linked().await;
    (0..=QUEUE_BYTES >> 16).for_each(|_| quic.send(link, Lane::Models, &[0; 1 << 16]));
    assert_eq!(next(&mut quic).await, [Arrival::Down { link, reason: Reason::Lost }]);
}

#[tokio::test]
async fn a_flood_waits_at_its_sender_and_comes_in_small_helpings() {
    let (mut quic, _, connection) = linked().await;
    let mut stream = connection.open_uni().await.unwrap();
    let flood = vec![0; 2 * QUEUE_BYTES];
    assert!(tokio::time::timeout(Duration::from_millis(500), stream.write_all(&flood)).await.is_err());
    for _ in 0..3 {
        assert!(next(&mut quic).await.len() <= 512);
    }
}

#[test]
fn codes_are_fresh_and_stay_out_of_logs() {
    let code = Code::random();
    assert!(code != Code::random() && code.to_string().len() == 9);
    assert_eq!(format!(" {code}\r\n").parse(), Ok(code.clone()));
    assert_eq!(format!("{code:?}"), "Code(..)");
    assert!(" ".parse::<Code>().is_err());
}
